mod cases;
mod examples;
mod fixture;
mod laws;
mod repair;
