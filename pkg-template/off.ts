// What a production build aliases /install to, so that it carries nothing of the package.
export {};
