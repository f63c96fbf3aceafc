mod go_regex;
mod validate;
