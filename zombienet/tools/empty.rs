//! Cargo wants a target. The package exists for its dependencies.
