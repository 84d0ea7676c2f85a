// The classic script, which holds every browser module. With no import, its options go through the handle.
import { installMock } from "./page/installation.js";

installMock();
