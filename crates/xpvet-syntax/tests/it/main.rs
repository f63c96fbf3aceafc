mod edit;
mod field_path;
mod properties;
mod text;
mod yaml;
