mod cases;
mod cluster_errors;
mod conversion;
mod examples;
mod fixture;
mod laws;
mod mutants;
mod repair;
