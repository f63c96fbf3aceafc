mod builtin;
mod cache;
mod catalog;
mod constraint;
mod fixture;
mod properties;
mod reference;
mod store;
