import { InMemoryProvider, OpenFeature } from "@openfeature/server-sdk";
import { flagProvider } from "./server";

const provider = new InMemoryProvider({
  "late-fees": { variants: { on: true, off: false }, defaultVariant: "off", disabled: false },
});
const ready = OpenFeature.setProviderAndWait(flagProvider(provider));

export async function isOn(key: string): Promise<boolean> {
  await ready;
  return OpenFeature.getClient().getBooleanValue(key, false);
}
