mod bad_input;
mod demo;
mod faults;
mod lifecycle;
mod node;
mod privacy;
mod trust;
