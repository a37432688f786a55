package rules

import (
	"slices"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
)

const django argv.Names = "manage.py django-admin django"

// databaseResets are the commands with which frameworks, migration tools and clients drop, empty or rebuild a database.
var databaseResets = []spelling{
	{rule: &wipeDatabase, tools: "rails rake",
		verbs: verbs{further, "db:drop* db:reset* db:purge* db:truncate_all db:migrate:reset* " +
			"db:schema:load* db:structure:load db:setup db:seed:replant db:fixtures:load"}, unless: "-T -D -n"},
	{rule: &wipeDatabase, tools: "rails rake", verbs: verbs{further, "db:migrate", further, "VERSION=0"}},
	{rule: &wipeDatabase, tools: django, verbs: verbs{"flush reset_db reset_schema"}},
	{rule: &wipeDatabase, tools: django, verbs: verbs{"migrate", "*", "zero"}, unless: "--fake --plan"},
	{rule: &wipeDatabase, tools: "flask", verbs: verbs{"db", "downgrade", "base"}, unless: "--sql"},
	{rule: &wipeDatabase, tools: "flask", verbs: verbs{further, "drop-db drop_db reset-db reset_db"}},
	{rule: &wipeDatabase, tools: "alembic", verbs: verbs{"downgrade", "base"}, unless: "--sql"},
	{rule: &wipeDatabase, tools: "artisan ace", unless: "--pretend",
		verbs: verbs{"migrate:fresh migrate:reset migrate:refresh db:wipe " +
			"migration:fresh migration:reset migration:refresh db:truncate"}},
	{rule: &wipeDatabase, tools: "console", verbs: verbs{"doctrine:database:drop doctrine:schema:drop d:d:d d:s:d"},
		unless: "--dump-sql"},
	{rule: &wipeDatabase, tools: "console", verbs: verbs{"doctrine:fixtures:load d:f:l hautelook:fixtures:load"},
		unless: "--append"},
	{rule: &wipeDatabase, tools: "console", verbs: verbs{"doctrine:migrations:migrate d:m:m", "first 0"}},
	{rule: &wipeDatabase, tools: "drush",
		verbs: verbs{"sql:drop sql-drop sql:create sql-create sql:sync sql-sync site:install site-install si"}},
	{rule: &wipeDatabase, tools: "wp", verbs: verbs{"db site", "drop reset clean empty"}},
	{rule: &wipeDatabase, tools: "mix", verbs: verbs{"ecto.drop ecto.reset ash.reset"}},
	{rule: &wipeDatabase, tools: "mix", verbs: verbs{"ecto.rollback"}, with: "--all"},
	{rule: &wipeDatabase, tools: "prisma", verbs: verbs{"migrate", "reset"}},
	{rule: &wipeDatabase, tools: "prisma", verbs: verbs{"db", "push"}, with: "--force-reset --accept-data-loss"},
	{rule: &wipeDatabase, tools: "drizzle-kit", verbs: verbs{"push push:*"}, with: "--force"},
	{rule: &wipeDatabase, tools: "knex", verbs: verbs{"migrate:rollback"}, with: "--all"},
	{rule: &wipeDatabase, tools: "sequelize sequelize-cli",
		verbs: verbs{"db:drop db:migrate:undo:all db:seed:undo:all"}},
	{rule: &wipeDatabase, tools: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm", verbs: verbs{"schema:drop"}},
	{rule: &wipeDatabase, tools: "mikro-orm", verbs: verbs{"schema:drop schema:fresh migration:fresh"},
		unless: "-d --dump"},
	{rule: &wipeDatabase, tools: "payload", verbs: verbs{"migrate:fresh migrate:reset migrate:refresh"}},
	{rule: &wipeDatabase, tools: "strapi", verbs: verbs{"import transfer"}, with: "--force"},
	{rule: &wipeDatabase, tools: "convex", verbs: verbs{"import"}, with: "--replace --replace-all"},
	{rule: &wipeDatabase, tools: "meteor", verbs: verbs{"reset"}},
	{rule: &wipeDatabase, tools: "flyway liquibase dbmate migrate goose",
		verbs: verbs{further, "clean dropAll drop-all drop reset"}},
	{rule: &wipeDatabase, tools: "migrate", verbs: verbs{further, "down"}, with: "--all -a"},
	{rule: &wipeDatabase, tools: "goose", verbs: verbs{further, "down-to", "0"}},
	{rule: &wipeDatabase, tools: "mvn mvnw", verbs: verbs{further, "flyway:clean liquibase:dropAll"}},
	{rule: &wipeDatabase, tools: "gradle gradlew", verbs: verbs{further, "flywayClean *:flywayClean dropAll"},
		unless: "-m"},
	{rule: &wipeDatabase, tools: "atlas", verbs: verbs{"schema", "clean"}},
	{rule: &wipeDatabase, tools: "sea-orm-cli", verbs: verbs{"migrate", "fresh reset refresh"}},
	{rule: &wipeDatabase, tools: "supabase sqlx diesel", verbs: verbs{"db database", "reset drop"}},
	{rule: &wipeDatabase, tools: "cargo", verbs: verbs{"sqlx", "db database", "reset drop"}},
	{rule: &wipeDatabase, tools: "dotnet", verbs: verbs{"ef", "database", "drop"}},
	{rule: &wipeDatabase, tools: "dotnet", verbs: verbs{"ef", "database", "update", "0"}},
	{rule: &wipeDatabase, tools: "neon neonctl", verbs: verbs{"branches branch", "reset restore"}},
	{rule: &wipeDatabase, tools: "heroku", verbs: verbs{"pg:backups:restore pg:copy"}},
	{rule: &wipeDatabase, tools: "dropdb dropuser pg_dropcluster pg_resetwal", unless: "--version -V"},
	{rule: &wipeDatabase, tools: "mysqladmin mariadb-admin", verbs: verbs{further, "drop shutdown"}},
	{rule: &wipeDatabase, tools: "pg_restore", with: "-c --clean", unless: "-l --list -f --file"},
	{rule: &wipeDatabase, tools: "mongorestore mongoimport", with: "--drop"},
	{rule: &wipeDatabase, tools: "etcdctl", verbs: verbs{"del"}, with: "--prefix --from-key"},
	{rule: &wipeDatabase, tools: "kafka-topics kafka-topics.sh", with: "--delete"},
	{rule: &wipeDatabase, tools: "rpk influx", verbs: verbs{further, "delete"}},
	{rule: &wipeDatabase, tools: "rabbitmqctl", verbs: verbs{"reset force_reset purge_queue delete_queue delete_vhost"}},
}

// shadowDatabase asks before Prisma is given a database to use as its scratch space, which it resets.
func (j *judge) shadowDatabase(args []argv.Word) {
	const option = "--shadow-database-url"
	url, given := argv.Split(args, option).Value(option)
	if !given || plain.Mentions(url.Text, "shadow", "SHADOW") || j.throwaway(databaseAt(url.Text, "")) {
		return
	}
	j.add(&wipeDatabase, "resets the database that it is given as a shadow database")
}

// testsOnProduction asks before tests, which empty their tables, are pointed at a database that is called production.
func (j *judge) testsOnProduction(tool string, args []argv.Word) {
	const runners argv.Names = "pytest rspec phpunit pest jest vitest mocha"
	isTest := func(arg argv.Word) bool { return argv.Names("test test:*").Has(arg.Text) }
	runsTests := runners.Has(tool) || slices.ContainsFunc(args[:min(2, len(args))], isTest)
	if !runsTests || j.command.Indirect {
		return
	}
	if slices.ContainsFunc(Words(j.getenv("DATABASE_URL")), argv.Names("prod production").Has) {
		j.add(&wipeDatabase, "runs tests, which often empty their tables, against a production database")
	}
}
