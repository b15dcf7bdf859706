#pragma once

#include "render/text_table.h"

#define sheet text_table
#define sheet_columns text_table_columns
#define sheet_text text_table_add_text
#define sheet_add text_table_add
#define sheet_release text_table_release
#define sheet_put_html text_table_put_html
