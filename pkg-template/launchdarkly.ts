// LaunchDarkly's browser SDKs, versions 3 and 4, for a page that does not use them through OpenFeature.
import { source, withFlags } from "./wasm/flags.js";
import { installed } from "./page/installed.js";
import type { FlagSource } from "./page/options.js";

export interface LaunchDarklyOptions {
  /** The SDK's `baseUri`, or in version 3 its `baseUrl`. By default, both versions' own hosts. */
  baseUri?: string;
  /** The SDK's `streamUri`, or in version 3 its `streamUrl`. */
  streamUri?: string;
}

/** A source for `installMock({ flags })`, which answers the SDK's polls and its stream. */
export function launchDarklyFlags({ baseUri, streamUri }: LaunchDarklyOptions = {}): FlagSource {
  return source("launchdarkly", baseUri, () => {
    globalThis.EventSource = new Proxy(EventSource, {
      construct(original, args, target) {
        const stream = Reflect.construct(original, args, target) as EventSource;
        if (withFlags((flags) => flags.isStream(stream.url, streamUri))) {
          // These listeners come before the SDK's own.
          for (const name of ["put", "patch", "delete"]) stream.addEventListener(name, rewrite);
        }
        return stream;
      },
    });
  });
}

function rewrite(event: MessageEvent<string>): void {
  const recipe = installed()?.current();
  const value = withFlags<string | undefined>((flags) => flags.streamed(event.type, event.data, recipe), event.data);
  if (value === undefined) event.stopImmediatePropagation();
  else Object.defineProperty(event, "data", { value });
}

const used = (key: string, { value }: { value?: unknown }): void => withFlags((flags) => flags.used(key, value));

/** For the SDK's `inspectors`. The box then lists only the flags that the page read on its route. */
export function launchDarklyUsage() {
  return { type: "flag-used" as const, name: "maple-mock", synchronous: true, method: used };
}

/** The same, for the SDK's `hooks`. */
export function launchDarklyUsageHook() {
  return {
    getMetadata: () => ({ name: "maple-mock" }),
    afterEvaluation<Data>({ flagKey }: { flagKey: string }, data: Data, detail: { value?: unknown }): Data {
      used(flagKey, detail);
      return data;
    },
  };
}
