// The little of MSW that the shim uses, so that building the package needs no copy of it.
declare module "msw" {
  export interface HttpHandler {
    run(args: { request: Request }): Promise<unknown>;
  }
  export const http: {
    all(path: string, resolver: (info: { request: Request }) => Promise<Response | undefined>): HttpHandler;
  };
}
