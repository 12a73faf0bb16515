mod bad_input;
mod demo;
mod faults;
mod lifecycle;
mod load;
mod node;
mod privacy;
mod trust;
