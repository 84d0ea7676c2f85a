// Installs what the build is missing, and the npm packages of each folder named.
import { installPackages, installToolchain, main } from "./tools.mjs";

main(async () => {
  await installToolchain();
  for (const folder of [".", ...process.argv.slice(2)]) installPackages(folder);
});
