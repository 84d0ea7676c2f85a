// Modules are inlined as text and compiled synchronously, so that no bundler needs setting up and
// the module evaluated after the install import already finds `fetch` patched.
//
// The text is not base64, which hides repeats from gzip and costs over a quarter more to download.
// A common byte is one character, and a rare one is `}` or `~` and another.
import { unpacker } from "../generated/unpack.js";

/** An inlined module: its length, the byte for each code, and the text. */
export type Inlined = [length: number, table: number[], text: string];

/** Compiles an inlined module. Throws where the page refuses or lacks WebAssembly. */
export function compile([length, table, text]: Inlined): WebAssembly.Module {
  const memory = new WebAssembly.Memory({ initial: ((table.length + text.length) >> 16) + 1 });
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(new Uint8Array(unpacker)), {
    inlined: { memory },
  });
  new Uint8Array(memory.buffer).set(table);
  new TextEncoder().encodeInto(text, new Uint8Array(memory.buffer, table.length));
  (exports.unpack as (length: number) => void)(length);
  return new WebAssembly.Module(new Uint8Array(memory.buffer, table.length, length));
}
