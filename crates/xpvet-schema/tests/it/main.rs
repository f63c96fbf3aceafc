mod go_regex;
mod validate;
mod verdicts;
