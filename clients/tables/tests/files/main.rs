mod read;
mod workbook;
mod write;
