import type { NextConfig } from "next";
import { PHASE_DEVELOPMENT_SERVER } from "next/constants.js";

// A file named *.preview.ts exists only in `next dev`, and in a build made with PREVIEW=1.
export default function config(phase: string): NextConfig {
  const preview = phase === PHASE_DEVELOPMENT_SERVER || process.env.PREVIEW === "1";
  const extensions = [...(preview ? ["preview.ts"] : []), "tsx", "ts", "jsx", "js"];
  return {
    pageExtensions: extensions,
    turbopack: { root: process.cwd(), resolveExtensions: [...extensions, "mjs", "json"].map((end) => `.${end}`) },
    // Next 15 builds with webpack, as does `next build --webpack`.
    webpack(config) {
      if (preview) config.resolve.extensions.unshift(".preview.ts");
      // Without this, a production build takes the preview's files from its cache.
      if (config.cache) config.cache.version += `|${preview}`;
      return config;
    },
  };
}
