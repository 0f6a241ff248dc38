// Text in and out of QuickJS through its C interface. The library's handles and scopes cost more than the calls that
// they wrap, and a search makes tens of thousands: without them a probe takes two thirds of the time.
import type {
  EitherModule,
  JSContextPointer,
  JSContextPointerPointer,
  JSRuntimePointer,
  JSValueConstPointer,
  JSValueConstPointerPointer,
  JSValuePointer,
  OwnedHeapCharPointer,
  QuickJSContext,
  QuickJSHandle,
  QuickJSWASMModule,
} from 'quickjs-emscripten-core';

/** What the library holds, and does not publish. Its version is pinned for this. */
interface Internals {
  module: EitherModule;
  callbacks: { setContextCallbacks(context: JSContextPointer, callbacks: { callFunction: HostCall }): void };
}

type HostCall = (context: JSContextPointer, self: number, count: number, values: JSValueConstPointer) => number;

export const emscriptenOf = (quickjs: QuickJSWASMModule) => (quickjs as unknown as Internals).module;

export class Channel {
  readonly #ffi: ReturnType<QuickJSWASMModule['getFFI']>;
  readonly #module: EitherModule;
  readonly #context: JSContextPointer;
  readonly #runtime: JSRuntimePointer;
  /** One word of the sandbox's memory, for a list of one argument. */
  readonly #slot: number;
  readonly #words: Uint32Array;

  /** Every call of a host function in `context` goes to `hear`, with its arguments as text. */
  constructor(quickjs: QuickJSWASMModule, context: QuickJSContext, hear: (parts: string[]) => string | undefined) {
    this.#ffi = quickjs.getFFI();
    this.#module = emscriptenOf(quickjs);
    const { ctx, rt } = context as unknown as { ctx: { value: JSContextPointer }; rt: { value: JSRuntimePointer } };
    this.#context = ctx.value;
    this.#runtime = rt.value;
    this.#slot = this.#module._malloc(4);
    this.#words = new Uint32Array(this.#module.HEAPU8.buffer);
    const callFunction: HostCall = (_context, _self, count, values) => {
      const parts: string[] = [];
      for (let at = 0; at < count; at++) parts.push(this.#read(this.#ffi.QTS_ArgvGetJSValueConstPointer(values, at)));
      const reply = hear(parts);
      return reply === undefined ? 0 : this.#write(reply);
    };
    (quickjs as unknown as Internals).callbacks.setContextCallbacks(this.#context, { callFunction });
  }

  /** Calls a function of the sandbox with one text. With `answers`, gives the text that it returns. */
  call(callee: QuickJSHandle, text: string, answers: boolean): string | undefined {
    const ffi = this.#ffi;
    const argument = this.#write(text);
    this.#words[this.#slot / 4] = argument;
    const list = this.#slot as JSValueConstPointerPointer;
    const result = ffi.QTS_Call(this.#context, callee.value, ffi.QTS_GetUndefined(), 1, list);
    const error = ffi.QTS_ResolveException(this.#context, result);
    const answer = answers && !error ? this.#read(result) : undefined;
    for (const value of [argument, result, error]) if (value) ffi.QTS_FreeValuePointer(this.#context, value);
    return answer;
  }

  /** Runs at most `most` promise jobs. False if there were none to run. */
  runJobs(most: number): boolean {
    if (!this.#ffi.QTS_IsJobPending(this.#runtime)) return false;
    const result = this.#ffi.QTS_ExecutePendingJob(this.#runtime, most, this.#slot as JSContextPointerPointer);
    this.#ffi.QTS_FreeValuePointerRuntime(this.#runtime, result);
    return true;
  }

  #read(value: JSValuePointer | JSValueConstPointer): string {
    const characters = this.#ffi.QTS_GetString(this.#context, value);
    const text = this.#module.UTF8ToString(characters);
    if (characters) this.#ffi.QTS_FreeCString(this.#context, characters);
    return text;
  }

  #write(text: string): JSValuePointer {
    const size = text.length * 3 + 1;
    const characters = this.#module._malloc(size) as OwnedHeapCharPointer;
    if (!characters) return 0 as JSValuePointer;
    this.#module.stringToUTF8(text, characters, size);
    const value = this.#ffi.QTS_NewString(this.#context, characters);
    this.#module._free(characters);
    return value;
  }
}
