/** Returns what turns a WebSocket client's bytes, as they arrive, into its whole frames. */
export function frameReader(): (chunk: Buffer) => { bytes: Buffer; text: string }[] {
  let pending = Buffer.alloc(0);
  return (chunk) => {
    pending = Buffer.concat([pending, chunk]);
    const frames = [];
    for (let frame = firstFrame(pending); frame; frame = firstFrame(pending)) {
      frames.push(frame);
      pending = pending.subarray(frame.bytes.length);
    }
    return frames;
  };
}

/** RFC 6455, section 5.2. A client masks every frame. */
function firstFrame(bytes: Buffer) {
  if (bytes.length < 2) return undefined;
  const short = bytes.readUInt8(1) & 0x7f;
  const lengthBytes = { 126: 2, 127: 8 }[short] ?? 0;
  const start = 2 + lengthBytes + 4;
  if (bytes.length < start) return undefined;
  const length = bytes.subarray(2, 2 + lengthBytes).reduce((sum, byte) => sum * 256 + byte, 0);
  const end = start + (lengthBytes === 0 ? short : length);
  if (bytes.length < end) return undefined;
  const payload = bytes
    .subarray(start, end)
    .map((byte, position) => byte ^ bytes.readUInt8(start - 4 + (position % 4)));
  return { bytes: bytes.subarray(0, end), text: Buffer.from(payload).toString() };
}
