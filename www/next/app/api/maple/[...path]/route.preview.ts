import { fileRecipes } from "@maple-kit/mock/local";
import { createRoute } from "@maple-kit/mock/route";
import document from "../../../../openapi.json";
import { readSession, ROLES } from "../../../../session";

// A deployed preview has no disk that lasts: give it r2Recipes instead.
const route = createRoute({
  recipes: fileRecipes(),
  mock: { preview: true, schemas: [{ document }], identity: { read: readSession, roles: ROLES } },
});

export { route as GET, route as POST };
