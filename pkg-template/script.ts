// The classic script. A page with no bundler has no import, so its options go through the handle.
import { installMock } from "./installation.js";

installMock();
