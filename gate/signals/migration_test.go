package signals

import (
	"fmt"
	"strings"
	"testing"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

// infraAdds is the example that adds one file. Each wanted line is "LINE TITLE", or "?" for a finding without a name.
func infraAdds(rule, path, content string, want ...string) example {
	return example{path + "\n" + content, files{"x": "x"}, files{path: content}, infraWant(rule, path, want)}
}

func infraWant(rule, path string, short []string) (want []string) {
	for _, w := range short {
		var line int
		if _, err := fmt.Sscan(w, &line); err != nil {
			want = append(want, path+" "+rule)
		} else {
			want = append(want, fmt.Sprintf("%s:%d %s:%s", path, line, rule, w[len(fmt.Sprint(line)):]))
		}
	}
	return want
}

func migrationAdds(name, content string, want ...string) example {
	return infraAdds("database-migration", "migrations/"+name, content, want...)
}

func TestSQLMigrations(t *testing.T) {
	script := func(content string, want ...string) example { return migrationAdds("002_a.sql", content, want...) }
	check(t, []example{
		script("CREATE TABLE a (b int REFERENCES c ON DELETE CASCADE);\nCREATE UNIQUE INDEX i ON a (b);"),
		script("CREATE TABLE a (b int); CREATE TRIGGER t BEFORE UPDATE ON a EXECUTE FUNCTION touch();"),
		script("CREATE OR REPLACE VIEW v AS SELECT 1; ALTER TABLE a SET (fillfactor = 70);"),
		script("ALTER TABLE a ON CLUSTER c ADD COLUMN b int; ALTER TABLE a ON CLUSTER c MATERIALIZE INDEX i;"),
		script("ALTER TABLE a ADD COLUMN b int SETTINGS alter_sync = 2, mutations_sync = 2;"),
		script("ALTER TABLE a ON CLUSTER c DROP COLUMN b;", "1 drops: ALTER TABLE a ON CLUSTER c DROP COLUMN b"),
		script("BEGIN;\nALTER TABLE a ADD b int, ALTER c SET DEFAULT 1, ALTER COLUMN d DROP NOT NULL;\nCOMMIT;"),
		script("ALTER TYPE k ADD VALUE 'x'; INSERT INTO colours VALUES ('drop table a'); -- DROP TABLE b"),
		script("CREATE TABLE `a` (b int) ENGINE=InnoDB; UPDATE `a` SET b = 1;"),
		script("-- +goose Up\nCREATE TABLE a (b int);\n-- +goose Down\nDROP TABLE z;"),
		script("-- migrate:down\nDROP TABLE z;\n-- migrate:up\nDROP TABLE y;", "4 drops: DROP TABLE y"),
		script("ALTER TABLE a\n ADD b int,\n DROP COLUMN c;", "3 drops: ALTER TABLE a DROP COLUMN c"),
		script("ALTER TABLE a RENAME b TO c;", "1 renames: ALTER TABLE a RENAME b TO c"),
		script("ALTER TABLE a ALTER b TYPE int;", "1 alters a column: ALTER TABLE a ALTER b TYPE int"),
		script("CREATE TABLE IF NOT EXISTS a (b int); TRUNCATE a;", "1 deletes rows: TRUNCATE a"),
		script("CREATE TABLE a (b int); DROP TABLE a, z;", "1 drops: DROP TABLE a, z"),
		script("CREATE TABLE a (b int)\nGO\nDROP TABLE z", "3 drops: DROP TABLE z"),
		script("WITH x AS (SELECT 1)\nUPDATE a SET b = 1;", "2 rewrites rows: UPDATE a SET b = 1"),
		script("DO $$ BEGIN\nIF true THEN DELETE FROM a; END IF;\nEND $$;", "2 deletes rows: DELETE FROM a"),
		script("DO $$ BEGIN CREATE TYPE k AS ENUM ('a'); EXCEPTION WHEN duplicate_object THEN null; END $$;"),
		script("ALTER TABLE a DISABLE ROW LEVEL SECURITY;",
			"1 changes access: ALTER TABLE a DISABLE ROW LEVEL SECURITY"),
		script("GRANT SELECT, DELETE ON a TO anon;", "1 grants access: GRANT SELECT, DELETE ON a TO anon"),
		script("CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1; DELETE FROM b; END;",
			"1 puts code in the database: CREATE TRIGGER t AFTER INSERT ON a BEGIN SELECT 1"),
		script("CREATE INDEX `i` ON `a` (`b`);--> statement-breakpoint\nALTER TABLE `a` ADD `c` text;"),
		script("DROP INDEX IF EXISTS i; CREATE INDEX i ON a (b, c);"),
		script("ALTER TABLE a DROP CONSTRAINT k; ALTER TABLE a ADD CONSTRAINT k CHECK (b < 9);"),
		script("ALTER TABLE a DROP CONSTRAINT k;\nALTER TABLE a ADD CONSTRAINT k FOREIGN KEY (b) REFERENCES c;",
			"2 drops a constraint and adds a foreign key: ALTER TABLE a ADD CONSTRAINT k FOREIGN KEY (b) REFERENCES c"),
		script(`DROP INDEX "a_b_idx";`),
		script(`DROP INDEX "a_b_key";`, `1 drops: DROP INDEX "a_b_key"`),
		script("-- migrate:up\nDROP INDEX i;\n-- migrate:down\nCREATE INDEX i ON a (b);"),
		script("-- migrate:up\nDROP INDEX i;\n-- migrate:down\nCREATE UNIQUE INDEX i ON a (b);", "2 drops: DROP INDEX i"),
		script("DROP INDEX i; CREATE INDEX j ON a (b);", "1 drops: DROP INDEX i"),
		script("DROP TABLE a; CREATE TABLE a (b int);", "1 drops: DROP TABLE a"),
		script("ALTER TABLE price_index DROP b; ALTER TABLE price_index ADD c int;",
			"1 drops: ALTER TABLE price_index DROP b"),
		script("ALTER TABLE a DROP b_index CASCADE; CREATE INDEX cascade ON a (c);",
			"1 drops: ALTER TABLE a DROP b_index CASCADE"),
		script("ALTER TABLE {{ index .Options \"S\" }}.a ADD b int; ALTER TABLE ${s}.a ADD c int;"),
		script("SELECT purge_accounts();", "?"),
		script("INSERT INTO user_roles VALUES (1, 'admin');", "?"),
		script("CREATE TABLE a (b text DEFAULT 'open", "?"),
		migrationAdds("002_a.down.sql", "DROP TABLE a;"),
		migrationAdds("U2__a.sql", "DROP TABLE a;"),
		migrationAdds("2024_A.Designer.cs", "b.DropTable();"),
	})
}

func TestExistingMigrations(t *testing.T) {
	const path, rule = "migrations/001_a.sql", "database-migration"
	const script = "-- +goose Up\n-- First.\nCREATE TABLE a (b int);\n-- +goose Down\nDROP TABLE a;\n"
	const list = "package migrations\n\nvar all = []step{\n\tone,\n}\n"
	check(t, []example{
		edit("a comment", path, script, "First", "The first"),
		edit("layout", path, script, "CREATE TABLE a (b int)", "create table a (\n  b int\n)"),
		edit("the way back", path, script, "DROP TABLE", "DROP TABLE IF EXISTS"),
		edit("a column", path, script, "b int", "b text", path+":3 "+rule+": edits an existing migration"),
		{"deleted", files{path: script}, files{path: ""}, infraWant(rule, path,
			[]string{"1 deletes an existing migration"})},
		edit("a list shrinks", "migrations/all.go", list, "\tone,\n", "", "migrations/all.go "+rule),
		edit("a list grows", "migrations/all.go", list, "one,", "one,\n\ttwo,"),
		edit("the code that runs them", "migrations/all.go", list, "var all", "var log = open()\nvar all"),
		{"the whole schema follows", files{"migrations/latest.sql": script},
			files{"migrations/latest.sql": "CREATE TABLE a (b int, c int);", "migrations/2.sql": "ALTER TABLE a ADD c int;"}, nil},
	})
}

func TestSquashedMigrations(t *testing.T) {
	before, after := files{}, files{"migrations/9_all.sql": "CREATE TABLE everything (a int);"}
	for i := range 5 {
		path := fmt.Sprintf("migrations/%d.sql", i)
		before[path], after[path] = fmt.Sprintf("CREATE TABLE t%d (a int);", i), ""
	}
	django := func(replaced string) files {
		return files{"migrations/0002_squashed.py": "class Migration:\n    replaces = [('a', '" + replaced + "')]\n" +
			"    operations = [migrations.DeleteModel('A')]\n"}
	}
	const rule = "database-migration"
	check(t, []example{
		{"into one", before, after, infraWant(rule, "migrations/0.sql", []string{"1 deletes this and 4 other existing migrations"})},
		{"by Django", files{"migrations/0001_a.py": "a"}, django("0001_a"), nil},
		{"of none that exist", files{"migrations/0001_a.py": "a"}, django("0001_b"),
			infraWant(rule, "migrations/0002_squashed.py", []string{"3 drops: DeleteModel('A')"})},
	})
}

func TestMigrationsInCode(t *testing.T) {
	in := func(name, frame string) func(string, ...string) example {
		return func(body string, want ...string) example {
			return migrationAdds(name, fmt.Sprintf(frame, body), want...)
		}
	}
	django := in("0002_a.py", "class Migration(migrations.Migration):\n    operations = [\n        %s,\n    ]\n")
	alembic := in("versions/ab12_a.py", "revision = 'a'\ndef upgrade():\n    %s\ndef downgrade():\n"+
		"    op.drop_table('z')\n")
	rails := in("2024_a.rb", "class A < ActiveRecord::Migration[7.2]\n  def up\n    %s\n  end\n"+
		"  def down\n    drop_table :z\n  end\nend\n")
	laravel := in("2024_a.php", "<?php\nreturn new class extends Migration {\n  public function up(): void\n  {\n"+
		"    %s\n  }\n"+
		"  public function down(): void\n  {\n    Schema::drop('z');\n  }\n};\n")
	knex := in("2024_a.js", "exports.up = async function (knex) {\n  %s\n};\n"+
		"exports.down = (knex) => knex.schema\n  .dropTable('z');\n")
	typeORM := in("17-a.ts", "export class A implements M {\n  public async up(q: Runner): Promise<void> {\n"+
		"    %s\n  }\n"+
		"  public async down(q: Runner): Promise<void> {\n    await q.query(`DROP TABLE z`);\n  }\n}\n")
	ef := in("2024_A.cs", "class A : Migration\n{\n"+
		"  protected override void Up(MigrationBuilder migrationBuilder)\n  {\n    %s\n  }\n"+
		"  protected override void Down(MigrationBuilder migrationBuilder)\n  {\n"+
		"    migrationBuilder.DropTable(\"z\");\n  }\n}\n")
	goose := in("002_a.go", "package m\nfunc upA(ctx context.Context, tx *sql.Tx) error {\n\t%s\n\treturn err\n}\n"+
		"func downA(tx *sql.Tx) error {\n\ttx.Exec(`DROP TABLE z`)\n}\n")
	check(t, []example{
		django("migrations.CreateModel(\n            name='A',\n            fields=[\n" +
			"                ('b', f.Key(on_delete=x())),\n" +
			"            ],\n            options={'a': _('b')},\n        )"),
		django("migrations.RemoveField('a', 'b')", "3 drops: RemoveField('a', 'b')"),
		django("migrations.RunSQL('CREATE INDEX i ON a (b)', 'DROP INDEX i')"),
		django("migrations.RunPython(fill, migrations.RunPython.noop)", "?"),
		alembic("op.add_column('a', sa.Column('b', sa.Text()))"),
		alembic("op.execute(sa.text('DELETE FROM a'))", "3 deletes rows: DELETE FROM a"),
		alembic("op.create_table('a',\n    sa.Column('b', sa.Text()),\n    sa.PrimaryKeyConstraint('b')\n    )"),
		alembic("op.execute(statement)", "?"),
		alembic("if 'a' not in sa.inspect(op.get_bind()).get_table_names() and is_postgresql():\n        op.create_table('a')"),
		alembic("op.drop_index(INDEX, if_exists=True)\n    op.create_index(INDEX, 'a', ['b'])"),
		alembic("op.alter_column('a', 'b', existing_type=sa.Text(), nullable=True)"),
		alembic("op.alter_column('a', 'b', nullable=False)", "3 alters a column: alter_column('a', 'b', nullable=False)"),
		alembic("grow()\ndef grow():\n    op.create_table('a')"),
		alembic("shrink()\ndef shrink():\n    op.drop_table('a')", "5 drops: drop_table('a')"),
		alembic("op.execute('CREATE TABLE a ()' + more)", "?"),
		rails("create_table :a, id: :uuid do |t|\n      t.string :b, null: false\n    end\n    add_index :a, :b"),
		rails("change_table :a do |t|\n      t.string :b\n      t.remove :c\n    end", "5 drops: t.remove :c"),
		rails("remove_column :a, :b if column_exists?(:a, :b)", "3 drops: remove_column :a, :b"),
		rails("User.where(a: 1).update_all(b: 2)", "3 rewrites rows: User.where(a: 1).update_all(b: 2)"),
		rails("execute <<~SQL\n      DELETE FROM a\n    SQL", "4 deletes rows: DELETE FROM a"),
		rails("create_table :a do |t|\n      User.delete_all\n    end", "4 deletes rows: User.delete_all"),
		rails("create_table :a, force: true", "3 drops: create_table :a, force: true"),
		django("migrations.RunPython(migrations.RunPython.noop, purge)"),
		django("RunPython(purge, RunPython.noop)", "?"),
		rails("Cleaner.run", "?"),
		rails("purge :accounts", "?"),
		laravel("Schema::create('a', function (Blueprint $table) {\n      $table->id();\n    });"),
		laravel("Schema::table('a', function (Blueprint $table) {\n      $table->text('b')->nullable();\n    });"),
		laravel("Schema::table('a', function (Blueprint $table) {\n      $table->text('b')->change();\n    });",
			"6 alters a column: $table->text('b')->change()"),
		laravel("$this->addSql('ALTER TABLE a DROP b');", "5 drops: ALTER TABLE a DROP b"),
		knex("await knex.schema.createTable('a', (t) => {\n    t.uuid('b').defaultTo(knex.fn.uuid());\n  });"),
		knex("await knex.schema.createTable('a', (t) => {\n    t.uuid('b');\n  }).dropTable('y');",
			"4 drops: dropTable('y')"),
		knex("await knex.schema.table('a', (t) => t.renameColumn('b', 'c'));",
			"2 renames: t.renameColumn('b', 'c')"),
		knex("await queryInterface.addColumn('a', 'b', {\n    type: Sequelize.STRING(9),\n  });"),
		typeORM("await q.query(`ALTER TABLE \"a\" ADD \"b\" text`);"),
		typeORM("await q.query(`ALTER TABLE \"a\" DROP \"b\"`);", `3 drops: ALTER TABLE "a" DROP "b"`),
		ef("migrationBuilder.AddColumn<int>(\n      name: \"b\",\n      table: \"a\");"),
		ef("migrationBuilder.AlterColumn<int>(name: \"b\");", `5 alters a column: AlterColumn<int>(name: "b")`),
		goose("_, err := tx.ExecContext(ctx, `CREATE TABLE a (b int)`)"),
		goose("_, err := tx.Exec(\"UPDATE a \" +\n\t\t\"SET b = 1\")", "3 rewrites rows: UPDATE a SET b = 1"),
	})
}

func TestDjangoFieldsAreComparedWithTheirPast(t *testing.T) {
	const first = "operations = [\n  migrations.CreateModel(\n    name='Post',\n    fields=[\n" +
		"      ('state', models.CharField(max_length=9)),\n      ('b', models.TextField(null=True)),\n    ],\n  ),\n]\n"
	alter := func(field string, want ...string) example {
		e := migrationAdds("0002_a.py", "operations = [\n"+
			"  migrations.AlterField('x', model_name='post', name='state', field="+
			field+"),\n]\n", want...)
		e.before = files{"migrations/0001_a.py": first}
		return e
	}
	check(t, []example{
		alter("models.CharField(choices=[('a', 'A')], max_length=9)"),
		alter("m.CharField(max_length=2)",
			"2 alters a field: AlterField('x', model_name='post', name='state', field=m.CharField(max_length=2…"),
	})
}

func TestLiquibase(t *testing.T) {
	const path = "db/changelog/all.xml"
	const log = "<?xml version=\"1.1\" encoding=\"ISO-8859-1\"?><databaseChangeLog>\n<changeSet id=\"1\" author=\"a\">\n<createTable tableName=\"a\"/>\n" +
		"</changeSet>\n</databaseChangeLog>\n"
	appended := func(change string, want ...string) example {
		return edit(change, path, log, "</data", "<changeSet id=\"2\">\n"+change+"\n</changeSet>\n</data",
			infraWant("database-migration", path, want)...)
	}
	check(t, []example{
		appended(`<addColumn tableName="a"/><rollback><dropTable tableName="a"/></rollback>`),
		appended(`<dropColumn tableName="a" columnName="b"/>`, "6 drops: dropColumn tableName=a columnName=b"),
		appended("<sql><![CDATA[\nDELETE FROM a]]></sql>", "7 deletes rows: DELETE FROM a"),
		appended(`<customChange class="A"/>`, "?"),
		edit("an old one", path, log, `"a"/>`, `"b"/>`, path+":2 database-migration: edits the existing change set 1"),
		migrationAdds("a.yaml", "databaseChangeLog:\n- changeSet:\n    id: 1\n    changes:\n    - dropTable:\n"+
			"        tableName: a\n",
			"5 drops: dropTable tableName=a"),
	})
}

func TestMigrationsInOtherFolders(t *testing.T) {
	var examples []example
	for _, path := range []string{"db/pg/V4_1__Drop.sql", "sql/002_drop.sql", "db_migrations/1.sql"} {
		examples = append(examples, example{path, files{"a": "b"}, files{path: "DROP TABLE a;"},
			[]string{path + ":1 database-migration: drops: DROP TABLE a"}})
	}
	check(t, examples)
}

func FuzzMigrationsAndInfrastructure(f *testing.F) {
	for _, seed := range []string{
		"DO $$ ALTER TABLE a DROP b, $$; x", "execute <<~SQL\na\nSQL\nt.remove :a", "RunPython(", "a = [{ b = f(c)\n}]",
		"<databaseChangeLog><changeSet><sql>a</sql></changeSet></databaseChangeLog>",
		"a: {{ b }}\n{{/* c */}}\nverbs: [a]",
		"FROM a AS b\nUSER 0\nRUN docker run -v", "AlterField(name='a', field=(", "runArgs: [-u]\nverbs: a",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		for _, name := range []string{"1.sql", "1.py", "1.rb", "1.cs", "1.go", "1.rs", "1.xml", "1.tf",
			"1.bicep", "1.yaml", "Dockerfile"} {
			c := &commit{}
			change := &file{path: "templates/" + name, commit: c}
			change.old = &version{path: change.path, commit: c}
			change.new = &version{path: change.path, commit: c, exists: true, loaded: contentOf(text)}
			readMigration(change)
			readInfrastructure(change)
			readContainers(change)
			readDeployment(change)
			readCompose(change)
			readInstalls(change)
			readSettings(change)
		}
	})
}

func TestDraftMigrationsAreJudgedLikeNewOnes(t *testing.T) {
	const script, retyped = "CREATE TABLE a (b int);\n", "CREATE TABLE a (b text);"
	const edited, dropped = "edits an existing migration", "drops: DROP TABLE z"
	for _, row := range []struct{ base, adding, later, now, want string }{
		{"Add z (#11)", "Add a", "Tidy", retyped, ""},
		{"Merge branch 'z'\n\nSee merge request a/b!1", "Add a", "Tidy", "", ""},
		{"Add z (#11)", "Add a", "Tidy", script + "DROP TABLE z;", dropped},
		{"Add z (#11)", "Add a (#12)", "Tidy", retyped, edited},
		{"Add z (#11)", "Add a", "Merge pull request #1 from x/y", retyped, edited},
		{"Add z", "Add a", "Tidy", retyped, edited},
	} {
		stream := ""
		commit := func(message, name, content string) {
			change := fmt.Sprintf("M 100644 inline migrations/%s\ndata %d\n%s\n", name, len(content), content)
			if content == "" {
				change = "D migrations/" + name + "\n"
			}
			stream += fmt.Sprintf("commit refs/heads/e\ncommitter A <a@example.test> 1 +0000\ndata %d\n%s\n%s",
				len(message), message, change)
		}
		commit(row.base, "0001_z.sql", "CREATE TABLE z (b int);")
		commit(row.adding, "0002_a.sql", script)
		commit(row.later, "README", "Run them in order.")
		commit("Rework", "0002_a.sql", row.now)
		repo := gittest.New(t)
		repo.Import([]byte(stream))
		objects := repo.Objects()
		for tip, err := range repo.Log(t.Context(), gitx.LogRequest{Revisions: []string{"e"}, Order: gitx.AsGiven, Changes: true}) {
			if err != nil {
				t.Fatal(err)
			}
			changes := gate.Changes{Parent: tip.Parent(), Files: tip.Changes}
			found, err := NewReader(objects).Read(t.Context(), policy.Stack(nil, policy.Engines{}), changes)
			got := ""
			for _, finding := range found {
				got = "unnamed"
				for _, s := range finding.Signals {
					got = s.Title
				}
			}
			if err != nil || got != row.want {
				t.Errorf("%+v: got %q, %v", row, got, err)
			}
		}
		objects.Close()
	}
}

func TestMigrationTitlesAreTrue(t *testing.T) {
	adds := func(path, text string, want ...string) example {
		for i := range want {
			want[i] = path + want[i]
		}
		return example{text, files{"x": "x"}, files{path: text}, want}
	}
	check(t, []example{
		adds("migrations/1.sql", "ALTER PUBLICATION p DROP TABLE a;", " database-migration"),
		adds("migrations/0002_a.py", "operations = [\n    migrations.RemoveField(\n        model_name='a',\n"+
			"        name='b',\n    ),\n]\n", ":2 database-migration: drops: RemoveField(model_name='a', name='b')"),
		adds("migrations/0003_a.py", "BODY = 'DELETE FROM a WHERE id = NEW.id'\n",
			":1 database-migration: puts code in the database: DELETE FROM a WHERE id = NEW.id"),
		adds("migrations/4_a.php",
			"<?php\nSchema::table('a', function (Blueprint $new) {\n    $new->integer('b');\n});\n"),
	})
}

func TestDjangoOperationsThatLeaveTheDatabaseAlone(t *testing.T) {
	const path = "shop/migrations/0002_a.py"
	const migration = "operations = [\n    migrations.SeparateDatabaseAndState(\n        state_operations=[\n" +
		"            migrations.DeleteModel(name='A'),\n        ],\n        database_operations=[\n" +
		"            migrations.DeleteModel(name='B'),\n        ],\n    ),\n]\n"
	check(t, []example{{"one of each", files{"x": "x"}, files{path: migration}, []string{
		path + ":4 database-migration: changes Django's models but not the database: DeleteModel(name='A')",
		path + ":7 database-migration: drops: DeleteModel(name='B')",
	}}})
}

func TestAFeatureThatIsCalledMigrations(t *testing.T) {
	const path, action = "features/migrations/actions/resolve.ts", "const input = parse(requestSchema, 1)\n"
	check(t, []example{
		{"a handler", files{"x": "x"}, files{path: action + "db.from('a').update(input)\n"}, nil},
		{"its code moves away", files{"src/migrations/v2/preview/types.ts": action},
			files{"src/migrations/v2/preview/types.ts": "", "src/billing/types.ts": action}, nil},
		{"one that drops a table", files{"x": "x"}, files{path: action + "db.dropTable('a')\n"},
			[]string{path + ":2 database-migration: drops: db.dropTable('a')"}},
	})
}

func TestARoutineWithItsOwnersRights(t *testing.T) {
	const path, routine = "migrations/1_a.sql", "CREATE FUNCTION a() RETURNS int SECURITY DEFINER RETURN 1"
	check(t, []example{{"a function", files{"x": "x"}, files{path: routine + ";\n"},
		[]string{path + ":1 database-migration: defines a SECURITY DEFINER routine: " + routine}}})
}

func TestMigrationsThatOnlyAddOrRead(t *testing.T) {
	const helper = "import { Schema } from './schema'\nexport const convert = (s: Schema) => tidy(s)\n"
	const path = "src/migrations/convert.ts"
	check(t, []example{
		migrationAdds("1_a.sql", "CREATE DATABASE IF NOT EXISTS shop;\n"),
		migrationAdds("1_b.ts", "export async function up(db) {\n  await db.run(`ALTER TABLE a ADD COLUMN b TEXT`)\n}\n"),
		migrationAdds("1_c.ts", "export async function up(db) {\n  await db.run(script)\n}\n", "?"),
		migrationAdds("1_d.py", "def upgrade():\n    op.get_bind().execute(\n        sa.text(\n"+
			"            \"SELECT a \"\n            \"FROM b\"\n        ),\n        {\"c\": 1},\n    ).scalar()\n"),
		{"a helper that goes", files{path: helper}, files{path: ""}, nil},
		{"one beside migrations", files{path: helper, "src/migrations/1_a.ts": "x"}, files{path: ""},
			[]string{path + " database-migration"}},
	})
}

func TestMigrationsInScripts(t *testing.T) {
	up := func(body string) string {
		return "export async function up(db: import('pg').Client) {\n  " + body + "\n}\n"
	}
	check(t, []example{
		migrationAdds("002_a.test.ts", "it('empties', () => {\n  db.exec('DELETE FROM notes')\n})\n"),
		migrationAdds("002_a.ts", up("await db.schema.createIndex('i').on('notes').columns(['a']).execute()")),
		migrationAdds("002_a.ts", up("const all = db.prepare('PRAGMA table_info(notes)').all()")),
		migrationAdds("002_a.ts", up("db.prepare('DELETE FROM notes').run()"), "2 deletes rows: DELETE FROM notes"),
		migrationAdds("002_a.ts", up("db.prepare(anything).run()"), "?"),
		migrationAdds("002_a.ts", up("Note.import(rows)"), "?"),
	})
}

func TestHelpersOfTheDownHalf(t *testing.T) {
	const helper = "def _clear():\n    op.drop_table('t')\n"
	check(t, []example{
		migrationAdds("002_a.py", helper+"def upgrade():\n    op.create_table('t')\ndef downgrade():\n    _clear()\n"),
		migrationAdds("002_b.py", helper+"def upgrade():\n    _clear()\ndef downgrade():\n    _clear()\n",
			"2 drops: drop_table('t')"),
	})
}

func TestOneMigrationAfterDifferentOnes(t *testing.T) {
	field := func(operation string, length int) string {
		return fmt.Sprintf("operations = [\n    migrations.%s(model_name='a', name='b', field=Char(max_length=%d)),\n]\n",
			operation, length)
	}
	const first, second = "shop/migrations/0001_a.py", "shop/migrations/0002_b.py"
	altered := files{second: field("AlterField", 9)}
	check(t, []example{
		{"the column stays", files{first: field("AddField", 9)}, altered, nil},
		{"it narrows", files{first: field("AddField", 20)}, altered, []string{second +
			":2 database-migration: alters a field: AlterField(model_name='a', name='b', field=Char(max_length=9))"}},
	})
}

func TestTriggerOnATableThatMayBeNew(t *testing.T) {
	const table = "CREATE TABLE IF NOT EXISTS t (a int);\n"
	check(t, []example{
		migrationAdds("002_a.sql", table+"CREATE TRIGGER b BEFORE UPDATE ON t EXECUTE FUNCTION c();\n"),
		migrationAdds("002_b.sql", table+"DELETE FROM t;\n", "2 deletes rows: DELETE FROM t"),
	})
}

func TestWhatTouchesNoRows(t *testing.T) {
	check(t, []example{
		infraAdds("database-migration", "db/old_migrations/002_a.sql", "DROP TABLE t;\n"),
		migrationAdds("002_a.rb", "def up\n  settings.delete :old\nend\n", "asked"),
	})
}

func TestMigrationsThatGoWithTheirFolder(t *testing.T) {
	before, after := files{"x": "x"}, files{}
	for n := range 5 {
		name := fmt.Sprintf("migrations/00%d_a.sql", n)
		before[name], after[name] = fmt.Sprintf("CREATE TABLE t%d (a int);\n", n), ""
	}
	const reads = "package m\nfunc up(db D) {\n\tdb.QueryRow(`SELECT a FROM t`).Scan(&a)\n}\n"
	check(t, []example{
		{"all", before, after, []string{"migrations/000_a.sql:1 database-migration: deletes this and 4 other existing migrations"}},
		migrationAdds("002_a.go", reads),
		migrationAdds("002_b.go", strings.Replace(reads, "SELECT a", "DELETE", 1), "3 deletes rows: DELETE FROM t"),
	})
}

func TestAStepThatMayNotBeNew(t *testing.T) {
	const path, next, rule = "migrations/1_a.sql", "migrations/2_b.sql", "database-migration"
	const edits = "1 edits an existing migration"
	change := infraEdits(rule, path, "DROP TABLE a;")
	old := files{path: "DROP TABLE a;"}
	deletes := infraWant(rule, path, []string{"1 deletes an existing migration"})
	check(t, []example{
		change("TABLE a", "TABLE a CASCADE", "1 adds or edits a step that drops: DROP TABLE a CASCADE", edits),
		change("DROP", "DROP TABLE b; DROP", "1 drops: DROP TABLE b", edits),
		{"gathered", old, files{path: "", next: "CREATE TABLE b (c int); DROP TABLE a;"},
			append(deletes, next+":1 "+rule+": has a step that drops: DROP TABLE a")},
		{"renumbered", files{path: "CREATE TABLE a (b int);"},
			files{path: "", "migrations/3_a.sql": "CREATE TABLE a (c int);"},
			infraWant(rule, path, []string{"1 deletes the existing migration 1_a.sql and adds 3_a.sql"})},
		migrationAdds("1_a.rb", "remove_foreign_key :a, :b\nadd_foreign_key :a, :c\nvalidate_foreign_key :a, :c\n",
			"2 drops a constraint and adds a foreign key: add_foreign_key :a, :c"),
		migrationAdds("1.sql", "ALTER TABLE a OWNER TO b;", "1 sets an owner: ALTER TABLE a OWNER TO b"),
	})
}

func TestAHelperThatOnlyUndoes(t *testing.T) {
	const path = "migrations/20260101000000-notes.js"
	migration := func(up string) files {
		return files{path: "module.exports = {\n  async up(q) {\n    await " + up + "\n  },\n" +
			"  async down(q) {\n    await wipe(q)\n  },\n}\nasync function wipe(q) {\n  await q.dropTable('notes')\n}\n"}
	}
	drops := []string{path + ":10 database-migration: drops: q.dropTable('notes')"}
	check(t, []example{
		{"for the way back", files{}, migration("q.createTable('notes', {})"), nil},
		{"within a text", files{}, migration("q.say(`${wipe(q)}`)"), drops},
		{"for both ways", files{}, migration("wipe(q)"), drops},
	})
}
