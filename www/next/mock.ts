// What production gets in place of mock.preview.ts.
export {};
