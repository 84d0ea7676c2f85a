import { installMock } from "./page/installation.js";

installMock();
