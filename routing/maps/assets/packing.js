// Undoes packing.py.

async function inflate(base64) {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  return new Response(new Response(deflated).body.pipeThrough(new DecompressionStream("deflate")));
}

async function wholeNumbers(base64) {
  const bytes = new Uint8Array(await (await inflate(base64)).arrayBuffer());
  const n = bytes.length / 4;
  const values = new Int32Array(n);
  for (let i = 0, sum = 0; i < n; i++) {
    const zigzag = bytes[i] | (bytes[n + i] << 8) | (bytes[2 * n + i] << 16) | (bytes[3 * n + i] << 24);
    values[i] = sum = (sum + ((zigzag >>> 1) ^ -(zigzag & 1))) | 0;
  }
  return values;
}

/** Objects are unpacked member by member. */
async function unpack(packed) {
  if (typeof packed === "string") return wholeNumbers(packed);
  if ("texts" in packed) return (await inflate(packed.texts)).json();
  if ("reals" in packed) return new Float32Array((await wholeNumbers(packed.reals)).map((bits) => bits << 3).buffer);
  const entries = Object.entries(packed).map(async ([key, part]) => [key, await unpack(part)]);
  return Object.fromEntries(await Promise.all(entries));
}
