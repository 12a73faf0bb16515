// Uses a chain through a stock client, with no custom types.
//
// Reads {url, phrase, call_data}. Signs and submits that call, then decodes every block and all of
// Tacit's storage. Prints the names of what it met.

import assert from "node:assert/strict";
import process from "node:process";
import { json } from "node:stream/consumers";
import { ApiPromise, Keyring, WsProvider } from "@polkadot/api";

const PALLETS = ["confidentialBalances", "executors", "programs", "zkVerifier"];

const nameOf = ({ section, method }) => `${section}.${method}`;

function undocumented(api) {
  const items = [api.tx, api.events, api.errors, api.query, api.consts].flatMap((kind) =>
    PALLETS.flatMap((pallet) => Object.entries(kind[pallet] ?? {})),
  );
  assert.ok(items.length > 100);
  return items.filter(([, item]) => item.meta.docs.length === 0).map(([name]) => name);
}

/** Resolves once the call has succeeded in a final block. */
function submit(api, signer, callData) {
  const call = api.createType("Call", callData);
  assert.equal(call.toHex(), callData);
  return new Promise((resolve, reject) => {
    const follow = ({ status, dispatchError, isError }) => {
      if (dispatchError || isError) reject(new Error(`${status}: ${dispatchError}`));
      else if (status.isFinalized) resolve();
    };
    api.tx(call).signAndSend(signer, { nonce: -1 }, follow).catch(reject);
  });
}

/** The hash of the next block that becomes final. */
function nextFinal(api) {
  return new Promise((resolve) => {
    let seen = 0;
    api.rpc.chain.subscribeFinalizedHeads((header) => seen++ > 0 && resolve(header.hash));
  });
}

async function decodeBlocks(api, last) {
  const names = new Set();
  for (let hash = last; !hash.eq(api.genesisHash); ) {
    const { block } = await api.rpc.chain.getBlock(hash);
    const raw = await api.rpc.chain.getBlock.raw(hash);
    assert.deepEqual(
      block.extrinsics.map((extrinsic) => extrinsic.toHex()),
      raw.block.extrinsics,
    );
    block.extrinsics.forEach(({ method }) => names.add(nameOf(method)));
    const events = await (await api.at(hash)).query.system.events();
    events.forEach(({ event }) => names.add(nameOf(event)));
    hash = block.header.parentHash;
  }
  return names;
}

async function decodeStorage(api, hash) {
  const [names, at] = [[], await api.at(hash)];
  for (const item of PALLETS.flatMap((pallet) => Object.values(at.query[pallet]))) {
    const entries = item.meta.type.isMap ? await item.entries() : [[item.key(), await item()]];
    for (const [key, value] of entries) {
      const stored = await api.rpc.state.getStorage.raw(key.toString(), hash);
      if (stored === null) continue;
      const decoded = item.meta.modifier.isOptional ? value.unwrap() : value;
      assert.deepEqual(decoded.toU8a(), api.createType("Raw", stored).toU8a(), nameOf(item));
      names.push(nameOf(item));
    }
  }
  return names;
}

const input = await json(process.stdin);
const api = await ApiPromise.create({ provider: new WsProvider(input.url), throwOnConnect: true });
try {
  assert.deepEqual(undocumented(api), []);
  await submit(api, new Keyring({ type: "sr25519" }).addFromMnemonic(input.phrase), input.call_data);
  const last = await nextFinal(api);
  const names = [...(await decodeBlocks(api, last)), ...(await decodeStorage(api, last))];
  process.stdout.write(JSON.stringify([...new Set(names)]));
} finally {
  await api.disconnect();
}
