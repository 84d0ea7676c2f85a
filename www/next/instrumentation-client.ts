// Next runs this before hydration, and so before any request of the app.
import "./mock";
