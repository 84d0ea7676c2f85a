// Ajv, as the judge of what a JSON Schema allows.
import Ajv from "ajv/dist/2020.js";
import formats from "ajv-formats";

/** A function that says whether a value is valid. */
export const compile = (schema) =>
  formats(new Ajv({ strict: false, meta: false, validateSchema: false, logger: false })).compile(schema);
