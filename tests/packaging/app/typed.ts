import "@maple-kit/mock/install";
import { encodeRecipe, installMock, parseRecipe, reshape } from "@maple-kit/mock";
import { createMockClient } from "@maple-kit/mock/client";

export const link: string = encodeRecipe(parseRecipe({ version: 2, calls: [] }));
export const text: string = reshape("[1,2]", "one").body;
export const bytes: Uint8Array = reshape(new Uint8Array(), "empty").body;
export const hits: number[] | undefined = installMock({ writes: "block" })
  ?.report()
  .map((row) => row.hits);
export const client = createMockClient();

// @ts-expect-error -- not a state
reshape("[]", "enormous");
// @ts-expect-error -- not a policy
installMock({ writes: "maybe" });
// @ts-expect-error -- not a field of a recipe's call
export const missing = parseRecipe({}).calls[0]?.colour;
