//! Comments, their fence, and the gate.
