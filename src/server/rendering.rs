//! What a host's own server code calls while it renders.
