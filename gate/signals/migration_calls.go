package signals

import (
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/sql"
)

// migrationCalls gives the effect of the operations of Django, Alembic, Rails, Laravel, Doctrine, Phinx, Knex, Kysely,
// Sequelize, TypeORM, EF Core, Liquibase, SeaORM, GORM and XORM. Names are in lower case, without underscores.
// The first row that has a name counts.
var migrationCalls = []struct {
	effect sql.Effect
	names  argv.Names
}{
	{sql.Adds, "renameindex renameconstraint dropdefault* dropnotnull* dropnullable setnullable " +
		"changecolumndefault changecolumncomment changetablecomment altermodeloptions altermodelmanagers " +
		"altermodeltablecomment"},
	{sql.Drops, "drop* removecolumn* removefield removeindex removereference removebelongsto removeforeignkey " +
		"removeconstraint removecheckconstraint removeuniqueconstraint removetimestamps deletemodel " +
		"disableextension"},
	{sql.DefinesRoutine, "pgfunction pgtrigger"},
	{sql.Renames, "rename* altermodeltable"},
	{sql.AltersColumn, "altercolumn alterfield changecolumn* modifycolumn modifydatatype addnotnullconstraint"},
	{sql.DeletesRows, "delete deleteall deletedata deletemany deleteby deletefrom destroy destroyall destroyby " +
		"bulkdelete del truncate* cleartable forcedelete"},
	{sql.UpdatesRows, "update updates updateall updatedata updatemany updatecolumn* updateattribute* updatetable " +
		"bulkupdate upsert upsertall updateorcreate updateorinsert loadupdatedata"},
	{sql.Adds, "createtable* createjointable createmodel createindex* createindices createuniqueconstraint " +
		"createforeignkey* createprimarykey createcheckconstraint createenum createsequence createschema " +
		"ensureschema createview createextension enableextension addcolumn* addfield addindex* addreference " +
		"addbelongsto addforeignkey* addconstraint addcheckconstraint addunique* addprimarykey " +
		"setprimarykey addtimestamps " +
		"addenumvalue adddefaultvalue addautoincrement validateforeignkey validatecheckconstraint " +
		"alteruniquetogether alterindextogether bulkinsert insertdata setcolumnremarks settableremarks tagdatabase " +
		"sync sync2 automigrate"},
}

const (
	// migrationRunners take SQL.
	migrationRunners argv.Names = "execute exec execcontext execquery executesql executestatement executequery " +
		"executeunprepared execdriversql query queryrow querycontext queryrowcontext raw rawquery " +
		"sql addsql runsql statement unprepared run prepare"
	// migrationInert do nothing to a database, and neither do their arguments.
	migrationInert argv.Names = "errorf wrap wrapf say puts print println printf swappabledependency require " +
		"hastable hascolumn hasindex tableexists columnexists indexexists foreignkeyexists indexnameexists abortif " +
		"skipif annotation migration dbcontext inspect getinspector fromengine gettablenames getviewnames getcolumns " +
		"getindexes getforeignkeys getuniqueconstraints getcheckconstraints getpkconstraint describetable " +
		"mappedcolumn declarativebase getmainoption getlogger"
	// migrationFraming only leads to other calls.
	migrationFraming argv.Names = "if elsif else unless return await async function func catch switch for try " +
		"raise up upgrade init append register mustregister addmigration* addnamedmigration* then all resolve ok " +
		"schema table altertable changetable batchaltertable gettable withschema transaction commit rollback begin " +
		"saywithtime reversible safetyassured disableddltransaction uponly autocommitblock getcontext getbind text " +
		"squish separatedatabaseandstate migrator tablename getdescription declare new connection private " +
		"in not and or any set len str list lower startswith join items keys fn getplatform getcolumn dialect " +
		"isinstance dict int float bool tuple range enumerate sorted strip split scalar fetchone fetchall foreach " +
		"dumps loads scalars scalaroneornone first mappings includes endswith some getconnection " +
		"on column columns ifnotexists scan next close err now rowsaffected"
)

func migrationCallName(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimRight(name, "!?"), "_", ""))
}

func migrationCallEffect(name string) sql.Effect {
	for _, row := range migrationCalls {
		if row.names.Has(name) {
			return row.effect
		}
	}
	return sql.Unknown
}
