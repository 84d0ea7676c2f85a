import { fileRecipes } from "@maple-kit/mock/local";
import { createRoute } from "@maple-kit/mock/route";
import document from "../../../../openapi.json";

// A deployed preview has no disk that lasts: give it r2Recipes instead.
const route = createRoute({ recipes: fileRecipes(), mock: { preview: true, schemas: [{ document }] } });

export { route as GET, route as POST };
