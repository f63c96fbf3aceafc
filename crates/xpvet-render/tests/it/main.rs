mod cases;
mod expressions;
mod fixture;
