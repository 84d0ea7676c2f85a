import "@maple-kit/mock/install";
import "./items.js";
