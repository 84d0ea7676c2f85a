// /install and /script in a production build.
export {};
