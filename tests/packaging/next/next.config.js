export default {
  output: "export",
  turbopack: {
    resolveAlias: process.env.PREVIEW ? {} : { "@maple-kit/mock/install": "@maple-kit/mock/off" },
  },
};
