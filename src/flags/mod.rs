//! The flags module: the edge for OpenFeature providers and for vendors on the wire.
