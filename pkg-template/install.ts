import { installMock } from "./installation.js";

installMock();
