// The classic script, which holds every browser module. With no import, its options go through the handle.
import { installMock } from "./installation.js";
import { host } from "./runtime.js";
import { serve } from "./states.js";

host.states = { serve };
installMock();
