package sql

import (
	"strings"

	"gitvow/gate/risk"
)

// isCall reports whether the name before a bracket is a function's, not a keyword, a type, or an alias with its columns.
func isCall(ts tokens, i int) bool {
	before, end := ts.at(i-1), ts.after(i+1)
	switch {
	case before.is("."):
		return true
	case ts[i].in(beforeBracket), before.is("as"), before.is(":") && ts.at(i-2).is(":"), ts.at(i + 2).is("nolock"):
		return false
	case ts.at(end).is("as") && ts.at(end+1).in(" ( materialized not "):
		// A CTE's query follows AS, and a function's column definitions can too.
		return ts.at(end+1).is("(") && !ts.at(end+2).in(" select with values table insert update delete merge ( ")
	case before.is(")"):
		return !namesColumns(ts, i)
	}
	return true
}

// namesColumns reports whether name(...) after a bracket is an alias. After DISTINCT ON (...) or TOP (...) it is a call.
func namesColumns(ts tokens, i int) bool {
	for back := i - 1; back >= max(0, i-aliasReach); back-- {
		if ts[back].is("(") && ts.after(back) == i {
			return !ts.at(back - 1).in(" on top operator ")
		}
	}
	return false
}

// aliasReach bounds the search for the bracket that an alias follows.
const aliasReach = 512

// function judges the call whose name is at an index. If it is doubtful that it is a call at all, only known names count.
func (b *batch) function(ts tokens, i int, doubtful bool) risk.Assessment {
	name := ts[i].text
	builtIn := !ts.at(i-1).is(".") || ts.at(i-2).in(" pg_catalog sys ")
	switch {
	case builtIn && onlyReads(name):
		return risk.Assessment{}
	case dangerousFunctions.has(name):
		return dangerous(name + "() reaches the server's files or programs")
	case destructiveFunctions.has(name):
		return destructive(name + "() changes or ends what is there")
	case queryFunctions.has(name):
		arguments := ts.inside(i + 1)
		return worse(writes(name+"() runs a string as SQL"), b.strings(arguments[:min(len(arguments), expressionMax)]))
	case doubtful:
		return risk.Assessment{}
	}
	return worse(writes(name+"() is not known to only read"), b.defined)
}

func onlyReads(name string) bool {
	for prefix := range strings.FieldsSeq(readingPrefixes) {
		if strings.HasPrefix(name, prefix) && len(name) > len(prefix) {
			return name != "pragma_optimize" && name != "pragma_wal_checkpoint"
		}
	}
	return readingFunctions.has(name) || sleepers.has(name)
}

const (
	dangerousFunctions   list = " lo_export pg_file_write pg_file_unlink writefile edit load_extension sys_exec sys_eval pg_promote "
	destructiveFunctions list = " setval lo_unlink pg_terminate_backend pg_cancel_backend pg_drop_replication_slot pg_stat_reset drop_chunks "
	queryFunctions       list = " dblink dblink_exec dblink_send_query query_to_xml crosstab openquery openrowset "

	// beforeBracket are the keywords and types that a bracket can follow.
	beforeBracket list = " select from join on using where and or not in exists any all some as values value row over filter group by having when then else case" +
		" union intersect except distinct between like ilike is to limit offset top with lateral array set sets cube rollup partition index key for of" +
		" materialized apply pivot unpivot option against match columns table system bernoulli repeatable tablesample zone interval first next" +
		" if while return print copy explain escape operator path root div xor regexp rlike" +
		" char character varchar nchar nvarchar varying binary varbinary decimal numeric float bit datetime2 timestamptz "

	// readingPrefixes name families of built-in functions that read.
	readingPrefixes = "json_array json_agg json_build_ json_contains json_each json_extract json_object json_to_ json_group_ json_populate_" +
		" jsonb_array jsonb_agg jsonb_build_ jsonb_each jsonb_extract jsonb_object jsonb_path_ jsonb_to_ jsonb_populate_" +
		" regexp_ regr_ pg_get_ pg_stat_get_ pragma_ percentile_ stddev_ covar_"

	readingFunctions list = "" +
		// Aggregates and windows
		" count count_big sum total avg min max every bool_and bool_or bit_and bit_or bit_xor any_value mode median corr stddev std stdev stdevp" +
		" variance var varp var_pop var_samp array_agg string_agg group_concat listagg xmlagg json_agg jsonb_agg grouping grouping_id approx_count_distinct" +
		" row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value" +
		// Choices and conversions
		" coalesce nullif ifnull isnull nvl iif choose greatest least cast convert try_cast try_convert parse try_parse typeof pg_typeof" +
		" isnumeric isdate num_nulls num_nonnulls likely unlikely text int4 int8 float8 bool" +
		// Numbers
		" abs ceil ceiling floor round trunc truncate sign mod pow power sqrt cbrt square exp ln log log2 log10 pi degrees radians sin cos tan cot" +
		" asin acos atan atan2 atn2 sinh cosh tanh random rand gcd lcm factorial scale width_bucket conv bin oct bit_count crc32 checksum" +
		// Text
		" length len datalength char_length character_length octet_length bit_length lower upper lcase ucase initcap trim ltrim rtrim btrim" +
		" lpad rpad left right mid substr substring substring_index position strpos instr locate charindex patindex overlay stuff insert" +
		" replace translate repeat replicate reverse space concat concat_ws format printf split_part string_split string_to_array string_to_table" +
		" starts_with ascii chr ord unicode quote quotename quote_ident quote_literal quote_nullable str strcmp field elt find_in_set glob" +
		" soundex difference similarity word_similarity levenshtein unaccent normalize hex unhex to_hex encode decode to_base64 from_base64" +
		" convert_from convert_to md5 sha sha1 sha2 sha256 sha512 digest hashbytes hashtext crypt zeroblob randomblob" +
		" uuid newid gen_random_uuid uuid_generate_v4 uuidv7 uuid_to_bin bin_to_uuid inet_aton inet_ntoa host masklen network" +
		" to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank ts_rank_cd ts_headline setweight" +
		" contains freetext bm25 snippet highlight xpath xmlelement" +
		// Time
		" now date time datetime timestamp current_date current_time current_timestamp localtime localtimestamp clock_timestamp statement_timestamp" +
		" transaction_timestamp curdate curtime sysdate getdate getutcdate sysdatetime sysutcdatetime sysdatetimeoffset utc_date utc_timestamp" +
		" age extract date_part date_trunc date_bin datetrunc datepart datename dateadd datediff datediff_big datefromparts eomonth last_day" +
		" date_add date_sub adddate subdate addtime subtime timediff timestampadd timestampdiff date_format time_format str_to_date convert_tz" +
		" year quarter month week day hour minute second weekday weekofyear yearweek dayofweek dayofmonth dayofyear dayname monthname to_days from_days" +
		" unix_timestamp from_unixtime sec_to_time time_to_sec strftime julianday unixepoch timezone time_bucket isfinite justify_interval" +
		" to_char to_date to_number to_timestamp make_date make_time make_timestamp make_timestamptz make_interval makedate" +
		// Arrays, ranges and JSON
		" unnest generate_series generate_subscripts cardinality array_length array_lower array_upper array_dims array_append array_prepend array_cat" +
		" array_remove array_replace array_position array_positions array_fill array_to_string array_to_json" +
		" int4range int8range numrange daterange tsrange tstzrange isempty" +
		" json jsonb to_json to_jsonb row_to_json json_array json_object jsonb_object json_each jsonb_each json_extract jsonb_extract json_contains" +
		" json_tree json_table json_value json_query json_exists json_type json_typeof jsonb_typeof json_valid json_keys json_length json_depth json_search" +
		" json_quote json_unquote json_pretty jsonb_pretty json_set jsonb_set json_insert jsonb_insert json_replace json_remove json_patch json_modify" +
		" json_merge_patch json_overlaps json_strip_nulls jsonb_strip_nulls openjson isjson" +
		// Geometry
		" point st_astext st_asgeojson st_geomfromtext st_point st_makepoint st_setsrid st_transform st_x st_y st_area st_length st_buffer st_centroid" +
		" st_distance st_distance_sphere st_dwithin st_within st_contains st_intersects" +
		// The server and its catalogue
		" version sqlite_version database schema user current_user session_user current_database current_schema current_schemas current_setting" +
		" connection_id found_rows row_count changes total_changes last_insert_id last_insert_rowid scope_identity currval lastval" +
		" db_name db_id object_id object_name object_definition object_schema_name objectproperty schema_name schema_id col_name col_length type_name" +
		" columnproperty serverproperty databasepropertyex suser_name suser_sname user_name dm_exec_sql_text dm_exec_query_plan" +
		" format_type obj_description col_description to_regclass has_table_privilege has_schema_privilege has_database_privilege pg_has_role" +
		" pg_size_pretty pg_size_bytes pg_database_size pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_column_size" +
		" pg_backend_pid pg_blocking_pids pg_is_in_recovery pg_postmaster_start_time pg_table_is_visible pg_encoding_to_char" +
		" pg_current_wal_lsn pg_wal_lsn_diff pg_last_wal_replay_lsn pg_last_xact_replay_timestamp inet_server_addr inet_server_port inet_client_addr "
)
