import "@maple-kit/mock/install";
import { installMock, restCodec, trpcCodec } from "@maple-kit/mock";
import { launchDarklyFlags } from "@maple-kit/mock/launchdarkly";
import { ofrepFlags } from "@maple-kit/mock/openfeature";

export const handle = installMock({ codecs: [trpcCodec(), restCodec()], flags: [launchDarklyFlags(), ofrepFlags()] });
