// Checks that a relay chain has finalized a parachain"s block, without taking the collator"s word.
// Usage: node relay.js RELAY-URL PARACHAIN-URL BLOCK-NUMBER
import assert from "node:assert/strict";
import console from "node:console";
import process from "node:process";
import { ApiPromise, WsProvider } from "@polkadot/api";

const [relayUrl, parachainUrl, number] = process.argv.slice(2);
const connect = (url) => ApiPromise.create({ provider: new WsProvider(url), noInitWarn: true });
const [relay, parachain] = await Promise.all([relayUrl, parachainUrl].map(connect));

const final = await relay.rpc.chain.getHeader(await relay.rpc.chain.getFinalizedHead());
const justification = await relay.rpc.grandpa.proveFinality(final.number);
assert(justification.isSome, "GRANDPA has no proof that the relay block is final");

const id = await parachain.query.parachainInfo.parachainId();
const head = await (await relay.at(final.hash)).query.paras.heads(id.toNumber());
const included = parachain.createType("Header", head.unwrap().toU8a(true));
assert(included.number.toNumber() >= Number(number), "the relay chain has not reached the block");
assert((await parachain.rpc.chain.getBlockHash(included.number)).eq(included.hash), "it has a fork");

console.log(`check: GRANDPA finalized relay block ${final.number}, which holds block ${included.number}`);
await Promise.all([relay.disconnect(), parachain.disconnect()]);
