mod builtin;
mod cache;
mod catalog;
mod constraint;
mod fixture;
mod reference;
mod store;
