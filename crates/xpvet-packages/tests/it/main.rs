mod catalog;
mod constraint;
mod reference;
