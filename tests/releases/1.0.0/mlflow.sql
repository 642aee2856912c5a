BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('f4a9b2c7d1e6');
CREATE TABLE "assessments" (
	assessment_id VARCHAR(50) NOT NULL, 
	trace_id VARCHAR(50) NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	assessment_type VARCHAR(20) NOT NULL, 
	value TEXT NOT NULL, 
	error TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	source_type VARCHAR(50) NOT NULL, 
	source_id VARCHAR(250), 
	run_id VARCHAR(32), 
	span_id VARCHAR(50), 
	rationale TEXT, 
	overrides VARCHAR(50), 
	valid BOOLEAN NOT NULL, 
	assessment_metadata TEXT, 
	experiment_id INTEGER, 
	trace_timestamp_ms BIGINT, 
	aggregate_value FLOAT, 
	is_numeric_value BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT assessments_pk PRIMARY KEY (assessment_id), 
	CONSTRAINT fk_assessments_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE budget_policies (
	budget_policy_id VARCHAR(36) NOT NULL, 
	budget_unit VARCHAR(32) NOT NULL, 
	budget_amount FLOAT NOT NULL, 
	duration_unit VARCHAR(32) NOT NULL, 
	duration_value INTEGER NOT NULL, 
	target_scope VARCHAR(32) NOT NULL, 
	budget_action VARCHAR(32) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, target_value VARCHAR(255), 
	CONSTRAINT budget_policies_pk PRIMARY KEY (budget_policy_id)
);
CREATE TABLE "datasets" (
	dataset_uuid VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	digest VARCHAR(36) NOT NULL, 
	dataset_source_type VARCHAR(36) NOT NULL, 
	dataset_source TEXT NOT NULL, 
	dataset_schema TEXT, 
	dataset_profile TEXT, 
	CONSTRAINT dataset_pk PRIMARY KEY (experiment_id, name, digest), 
	CONSTRAINT fk_datasets_experiment_id_experiments FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_bindings (
	endpoint_id VARCHAR(36) NOT NULL, 
	resource_type VARCHAR(50) NOT NULL, 
	resource_id VARCHAR(255) NOT NULL, 
	created_at BIGINT NOT NULL, 
	created_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), display_name VARCHAR(255), 
	CONSTRAINT endpoint_bindings_pk PRIMARY KEY (endpoint_id, resource_type, resource_id), 
	CONSTRAINT fk_endpoint_bindings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE endpoint_model_mappings (
	mapping_id VARCHAR(36) NOT NULL, 
	endpoint_id VARCHAR(36) NOT NULL, 
	model_definition_id VARCHAR(36) NOT NULL, 
	weight FLOAT NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, linkage_type VARCHAR(64) DEFAULT 'PRIMARY' NOT NULL, fallback_order INTEGER, 
	CONSTRAINT endpoint_model_mappings_pk PRIMARY KEY (mapping_id), 
	CONSTRAINT fk_endpoint_model_mappings_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_endpoint_model_mappings_model_definition_id FOREIGN KEY(model_definition_id) REFERENCES model_definitions (model_definition_id)
);
CREATE TABLE endpoint_tags (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	endpoint_id VARCHAR(36) NOT NULL, 
	CONSTRAINT endpoint_tag_pk PRIMARY KEY ("key", endpoint_id), 
	CONSTRAINT fk_endpoint_tags_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE
);
CREATE TABLE "endpoints" (
	endpoint_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	routing_strategy VARCHAR(64), 
	fallback_config_json TEXT, 
	experiment_id INTEGER, 
	usage_tracking BOOLEAN DEFAULT '0' NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT endpoints_pk PRIMARY KEY (endpoint_id), 
	CONSTRAINT fk_endpoints_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE SET NULL, 
	CONSTRAINT uq_endpoints_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE entity_associations (
	association_id VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, 
	created_time BIGINT, 
	CONSTRAINT entity_associations_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE "evaluation_dataset_records" (
	dataset_record_id VARCHAR(36) NOT NULL, 
	dataset_id VARCHAR(36) NOT NULL, 
	inputs JSON NOT NULL, 
	expectations JSON, 
	tags JSON, 
	source JSON, 
	source_id VARCHAR(36), 
	source_type VARCHAR(255), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	input_hash VARCHAR(64) NOT NULL, outputs JSON, 
	CONSTRAINT evaluation_dataset_records_pk PRIMARY KEY (dataset_record_id), 
	CONSTRAINT fk_evaluation_dataset_records_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE, 
	CONSTRAINT unique_dataset_input UNIQUE (dataset_id, input_hash)
);
CREATE TABLE evaluation_dataset_tags (
	dataset_id VARCHAR(36) NOT NULL, 
	"key" VARCHAR(255) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT evaluation_dataset_tags_pk PRIMARY KEY (dataset_id, "key"), 
	CONSTRAINT fk_evaluation_dataset_tags_dataset_id FOREIGN KEY(dataset_id) REFERENCES evaluation_datasets (dataset_id) ON DELETE CASCADE
);
CREATE TABLE "evaluation_datasets" (
	dataset_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	schema TEXT, 
	profile TEXT, 
	digest VARCHAR(64), 
	created_time BIGINT, 
	last_update_time BIGINT, 
	created_by VARCHAR(255), 
	last_updated_by VARCHAR(255), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT evaluation_datasets_pk PRIMARY KEY (dataset_id)
);
CREATE TABLE "experiment_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	experiment_id INTEGER NOT NULL, 
	CONSTRAINT experiment_tag_pk PRIMARY KEY ("key", experiment_id), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
INSERT INTO "experiment_tags" VALUES('mlflow.experimentKind','custom_model_development',1);
CREATE TABLE "experiments" (
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	artifact_location VARCHAR(256), 
	lifecycle_stage VARCHAR(32), 
	creation_time BIGINT, 
	last_update_time BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT experiment_pk PRIMARY KEY (experiment_id), 
	CONSTRAINT experiments_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT uq_experiments_workspace_name UNIQUE (workspace, name)
);
INSERT INTO "experiments" VALUES(0,'Default','{PROJECT}/mlruns/0','active',1798193561617,1798193561617,'default');
INSERT INTO "experiments" VALUES(1,'battleship','file://{PROJECT}/results/mlartifacts','active',1798193561626,1798193561626,'default');
CREATE TABLE guardrail_configs (
	endpoint_id VARCHAR(36) NOT NULL, 
	guardrail_id VARCHAR(36) NOT NULL, 
	execution_order INTEGER, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrail_configs_pk PRIMARY KEY (endpoint_id, guardrail_id), 
	CONSTRAINT fk_guardrail_configs_endpoint_id FOREIGN KEY(endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE CASCADE, 
	CONSTRAINT fk_guardrail_configs_guardrail_id FOREIGN KEY(guardrail_id) REFERENCES guardrails (guardrail_id) ON DELETE CASCADE
);
CREATE TABLE guardrails (
	guardrail_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	stage VARCHAR(32) NOT NULL, 
	action VARCHAR(32) NOT NULL, 
	action_endpoint_id VARCHAR(36), 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT guardrails_pk PRIMARY KEY (guardrail_id), 
	CONSTRAINT fk_guardrails_scorer_version FOREIGN KEY(scorer_id, scorer_version) REFERENCES scorer_versions (scorer_id, scorer_version), 
	CONSTRAINT fk_guardrails_action_endpoint_id FOREIGN KEY(action_endpoint_id) REFERENCES endpoints (endpoint_id) ON DELETE SET NULL
);
CREATE TABLE input_tags (
	input_uuid VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	value VARCHAR(500) NOT NULL, 
	CONSTRAINT input_tags_pk PRIMARY KEY (input_uuid, name)
);
CREATE TABLE inputs (
	input_uuid VARCHAR(36) NOT NULL, 
	source_type VARCHAR(36) NOT NULL, 
	source_id VARCHAR(36) NOT NULL, 
	destination_type VARCHAR(36) NOT NULL, 
	destination_id VARCHAR(36) NOT NULL, step BIGINT DEFAULT '0' NOT NULL, 
	CONSTRAINT inputs_pk PRIMARY KEY (source_type, source_id, destination_type, destination_id)
);
CREATE TABLE issue_categories (
	issue_id VARCHAR(36) NOT NULL, 
	category_hash VARCHAR(64) NOT NULL, 
	category TEXT NOT NULL, 
	CONSTRAINT issue_categories_pk PRIMARY KEY (issue_id, category_hash), 
	CONSTRAINT fk_issue_categories_issue_id FOREIGN KEY(issue_id) REFERENCES issues (issue_id) ON DELETE CASCADE
);
CREATE TABLE issues (
	issue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	description TEXT NOT NULL, 
	status VARCHAR(50) NOT NULL, 
	severity VARCHAR(50), 
	root_causes TEXT, 
	source_run_id VARCHAR(32), 
	categories TEXT, 
	created_timestamp BIGINT NOT NULL, 
	last_updated_timestamp BIGINT NOT NULL, 
	created_by VARCHAR(255), last_seen_timestamp BIGINT, last_updated_by VARCHAR(255), metadata TEXT, 
	CONSTRAINT issues_pk PRIMARY KEY (issue_id), 
	CONSTRAINT fk_issues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT fk_issues_source_run_id FOREIGN KEY(source_run_id) REFERENCES runs (run_uuid) ON DELETE SET NULL
);
CREATE TABLE job_locks (
	lock_key VARCHAR(255) NOT NULL, 
	job_id VARCHAR(36) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	CONSTRAINT job_locks_pk PRIMARY KEY (lock_key), 
	CONSTRAINT fk_job_locks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE "jobs" (
	id VARCHAR(36) NOT NULL, 
	creation_time BIGINT NOT NULL, 
	job_name VARCHAR(500) NOT NULL, 
	params TEXT NOT NULL, 
	timeout FLOAT, 
	status INTEGER NOT NULL, 
	result TEXT, 
	retry_count INTEGER NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, status_details JSON, creator VARCHAR(255), executor_backend VARCHAR(255), lease_expires_at BIGINT, status_message TEXT, progress JSON, progress_updated_at BIGINT, token_hash VARCHAR(64), scoped_permissions JSON, next_attempt_at BIGINT, 
	CONSTRAINT jobs_pk PRIMARY KEY (id)
);
CREATE TABLE label_schemas (
	schema_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	type VARCHAR(16) NOT NULL, 
	instruction TEXT, 
	enable_comment BOOLEAN DEFAULT '0' NOT NULL, 
	input_type VARCHAR(32) NOT NULL, 
	input_config TEXT NOT NULL, 
	created_by VARCHAR(255), 
	created_time BIGINT NOT NULL, 
	last_update_time BIGINT NOT NULL, 
	is_default BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT label_schemas_pk PRIMARY KEY (schema_id), 
	CONSTRAINT fk_label_schemas_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_label_schemas_exp_name UNIQUE (experiment_id, name)
);
CREATE TABLE "latest_metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT, 
	step BIGINT NOT NULL, 
	is_nan BOOLEAN NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT latest_metric_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "latest_metrics" VALUES('mean_by_exponent.weighted.uniform',44.95,1798193561671,23,0,'4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "latest_metrics" VALUES('games',200.0,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('mean',44.02,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('sd',9.20397554479289858875e+00,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('se',6.5081935215982067433e-01,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('min',23.0,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('q1',37.0,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('median',44.0,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('q3',50.0,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('max',67.0,1798193561708,0,0,'797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "latest_metrics" VALUES('games',200.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('mean',44.505,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('sd',8.59004770638615,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('se',6.07408098390159523205e-01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('min',26.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('q1',38.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('median',45.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('q3',51.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('max',64.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('exponent',10.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('mean_difference',4.84999999999999431565e-01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('low',-1.26516726796091183437e+00,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('high',2.23516726796091091955e+00,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('ks_d',0.06,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('ks_p',7.32136668271833102039e-01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',7.32136668271833102039e-01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('randomization_p',5.88241175882411759801e-01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',6.26337366263373662711e-01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('win_probability',4.85350000000000059152e-01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',0.500225,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('tally_difference',94.0,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('tally_noise',9.69978444415475706853e+01,1798193561747,0,0,'645a5de39f2a4285b708766bc01e476f');
INSERT INTO "latest_metrics" VALUES('games',200.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('mean',44.95,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('sd',9.02634335552660616031e+00,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('se',6.38258859601099848291e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('min',23.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('q1',38.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('median',44.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('q3',51.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('max',66.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('exponent',23.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('mean_difference',9.29999999999999715782e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('low',-8.62074915394726248862e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('high',2.72207491539472545838e+00,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('ks_d',0.105,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('ks_p',1.5328511867185024009e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',3.06570237343700480181e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('randomization_p',3.13168683131686831355e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',6.26337366263373662711e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('win_probability',4.69350000000000044941e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',4.84225000000000072031e-01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('tally_difference',90.0,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('tally_noise',9.76309169213999723541e+01,1798193561781,0,0,'71bc88826bf447eeb1856226a19140c2');
INSERT INTO "latest_metrics" VALUES('optimum_low.weighted.random',1.0,1798193565111,0,0,'5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "latest_metrics" VALUES('optimum_low.weighted.avoid',1.0,1798193565111,0,0,'5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "latest_metrics" VALUES('optimum_scatter.weighted.avoid',0.2295,1798193565111,0,0,'5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "latest_metrics" VALUES('mean_by_exponent.weighted.random',4.46133333333333368395e+01,1798193565111,30,0,'5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "latest_metrics" VALUES('mean_by_exponent.weighted.avoid',45.9,1798193565111,30,0,'5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('mean',4.8403333333333335986e+01,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('sd',8.54384651468199685098e+00,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('se',4.93279208516649636528e-01,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('min',27.0,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('q1',42.0,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('median',50.0,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('q3',55.0,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('max',65.0,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('exponent',1.0,1798193565148,0,0,'ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('mean',4.43733333333333348482e+01,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('sd',8.20559126341074751564e+00,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('se',4.73750032479023586162e-01,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('min',26.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('q1',38.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('median',44.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('q3',50.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('max',66.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('exponent',20.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('mean_difference',-4.03000000000000113686e+00,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('low',-5.37320580242853296226e+00,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('high',-2.68679419757146975555e+00,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('ks_d',0.24,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('ks_p',1.64072339495866746294e-08,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',2.13294041344626756967e-07,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('win_probability',6.36633333333333273351e-01,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',6.51055555555555498514e-01,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('tally_difference',172.0,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.15263485423862803718e+02,1798193565184,0,0,'481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('mean',4.59266666666666694123e+01,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('sd',8.87414542810476625334e+00,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('se',5.12349025174417271877e-01,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('min',23.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('q1',39.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('median',46.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('q3',52.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('max',68.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('exponent',25.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('mean_difference',-2.47666666666666657192e+00,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('low',-3.87345233338613059714e+00,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('high',-1.07988099994720232466e+00,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('ks_d',1.76666666666666666296e-01,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('ks_p',8.02856064755517800576e-05,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',6.42284851804414240461e-04,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('randomization_p',1.09989001099890021037e-03,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',5.49945005499450148556e-03,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('win_probability',0.588211111111111,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',6.03399999999999936406e-01,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('tally_difference',144.0,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.17666568366213908803e+02,1798193565226,0,0,'65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('mean',4.46133333333333368395e+01,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('sd',8.85051378186026838079e+00,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('se',5.10984651442351833772e-01,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('min',25.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('q1',38.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('median',44.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('q3',51.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('max',66.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('exponent',30.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('mean_difference',-3.78999999999999914734e+00,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('low',-5.18485603964492,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('high',-2.39514396035507814985e+00,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('ks_d',2.06666666666666665186e-01,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('ks_p',2.00960284146969e-06,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',1.80864255732272111634e-05,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('win_probability',6.23716666666666696983e-01,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',6.3835555555555556495e-01,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('tally_difference',166.0,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.17127607262519717323e+02,1798193565266,0,0,'1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('mean',4.49233333333333320061e+01,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('sd',8.81417918685657397759e+00,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('se',5.08886872621723940213e-01,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('min',25.0,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('q1',38.0,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('median',45.0,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('q3',51.0,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('max',69.0,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('mean_difference',-3.48000000000000397903e+00,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('low',-4.87189408725657635557e+00,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('high',-2.0881059127434316025e+00,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('ks_d',2.23333333333333328152e-01,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('ks_p',2.07606831701363301256e-07,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',2.07606831701363306525e-06,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('win_probability',6.15466666666666606388e-01,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',6.29966666666666563756e-01,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('tally_difference',160.0,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.17937303186459331528e+02,1798193565306,0,0,'0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('mean',4.95066666666666677087e+01,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('sd',7.47727586782562525513e+00,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('se',4.31700723509421679935e-01,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('min',29.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('q1',45.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('median',50.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('q3',56.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('max',63.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('exponent',1.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.mean_difference',1.10333333333333172276e+00,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.low',-1.84088935974559886332e-01,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.high',2.39075560264122355391e+00,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_d',0.11,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p',3.12341743341434871505e-02,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p_holm',9.37025230024304545128e-02,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p',0.0984901509849015,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p_holm',2.12378762123787617754e-01,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.win_probability',4.65250000000000052402e-01,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.first_mover_wins',4.8238888888888892259e-01,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_difference',126.0,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_noise',1.11205067913763926417e+02,1798193565343,0,0,'1cece8bb7ff5479197193b428aada621');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('mean',47.12,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('sd',8.19406751710750747008e+00,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('se',4.73084708675998721894e-01,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('min',27.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('q1',41.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('median',47.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('q3',53.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('max',66.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('exponent',20.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('mean_difference',-2.38666666666667026674e+00,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('low',-3.64449022013644929884e+00,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('high',-1.12884311319689123465e+00,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('ks_d',1.5333333333333332149e-01,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('ks_p',8.17989261630191880937e-04,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',4.08994630815095929626e-03,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('win_probability',5.92200000000000059685e-01,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',6.0887777777777774002e-01,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('tally_difference',148.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.12537595451471389646e+02,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.mean_difference',2.74666666666666259288e+00,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.low',1.43178319065618264716e+00,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.high',4.06155014267714253861e+00,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_d',1.66666666666666657414e-01,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p',2.14868837941220239143e-04,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p_holm',1.28921302764732148907e-03,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p',9.99900009999000154332e-05,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p_holm',1.29987001299870026833e-03,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.win_probability',4.04683333333333339343e-01,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.first_mover_wins',4.20699999999999962874e-01,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_difference',146.0,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_noise',1.14996371135302155152e+02,1798193565384,0,0,'116f8dccdab94da186b56cf29ff11180');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('mean',46.69,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('sd',8.10758965620762239723e+00,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('se',4.68091907049049571476e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('min',26.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('q1',40.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('median',47.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('q3',53.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('max',64.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('exponent',25.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('mean_difference',-2.81666666666667,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('low',-4.06725983090340204029e+00,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('high',-1.56607350242993814681e+00,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('ks_d',1.73333333333333339254e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('ks_p',9.87551697097418368712e-05,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',6.91286187968192817471e-04,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('win_probability',6.04177777777777702539e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',6.21033333333333326109e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('tally_difference',134.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.11322732515434680072e+02,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.mean_difference',7.63333333333328312164e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.low',-5.99628113007784291355e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.high',2.12629477967444113772e+00,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_d',6.66666666666666657414e-02,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p',3.88538673138102252924e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p_holm',3.88538673138102252924e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p',2.76672332766723316765e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p_holm',2.76672332766723316765e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.win_probability',4.68149999999999955058e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.first_mover_wins',4.84366666666666556562e-01,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_difference',112.0,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_noise',1.17213531352693138391e+02,1798193565424,0,0,'5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('mean',45.9,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('sd',8.23586251937992841476e+00,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('se',4.75497744257275090085e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('min',27.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('q1',39.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('median',46.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('q3',52.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('max',64.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('exponent',30.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('mean_difference',-3.60666666666666912988e+00,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('low',-4.86799737456943137914e+00,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('high',-2.34533595876390688061e+00,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('ks_d',2.23333333333333328152e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('ks_p',1.85144252263210109376e-07,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',2.03658677489531107058e-06,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('win_probability',6.30594444444444346409e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',6.46322222222222131371e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('tally_difference',160.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.10537504518174728223e+02,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.mean_difference',1.28666666666666174023e+00,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.low',-0.0841762196306357,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.high',2.65750955296395918736e+00,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_d',0.09,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p',1.12835699516302429001e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p_holm',2.25671399032604858003e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p',6.45935406459354072294e-02,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p_holm',2.12378762123787617754e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.win_probability',4.56488888888888832973e-01,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.first_mover_wins',0.472,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_difference',146.0,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_noise',1.16351074080049158969e+02,1798193565466,0,0,'be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "latest_metrics" VALUES('games',300.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('mean',4.83666666666666671386e+01,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('sd',6.74863213358606905956e+00,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('se',3.89632457898767492476e-01,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('min',32.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('q1',44.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('median',49.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('q3',53.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('max',66.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('mean_difference',-1.14000000000000056843e+00,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('low',-2.28211664927815416348e+00,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('high',2.11664927815280456968e-03,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('ks_d',0.14,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('ks_p',2.48665161339653960348e-03,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('ks_p_holm',9.94660645358615841393e-03,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('randomization_p',5.30946905309469044387e-02,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('randomization_p_holm',2.12378762123787617754e-01,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('win_probability',0.55975,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('first_mover_wins',5.78255555555555522673e-01,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('tally_difference',160.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('tally_noise',1.08072427158843069609e+02,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.mean_difference',3.44333333333333513337e+00,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.low',2.18443058815999302524e+00,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.high',4.70223607850667768559e+00,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_d',2.26666666666666655194e-01,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p',1.09682620272893582413e-07,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.ks_p_holm',1.31619144327472304193e-06,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p',9.99900009999000154332e-05,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.randomization_p_holm',1.29987001299870026833e-03,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.win_probability',3.73277777777777763912e-01,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.first_mover_wins',3.89133333333333331083e-01,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_difference',194.0,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "latest_metrics" VALUES('vs_random.tally_noise',1.16099684413169484291e+02,1798193565511,0,0,'f5eb5c3b32854001b8c14cc66deb599a');
CREATE TABLE logged_model_metrics (
	model_id VARCHAR(36) NOT NULL, 
	metric_name VARCHAR(500) NOT NULL, 
	metric_timestamp_ms BIGINT NOT NULL, 
	metric_step BIGINT NOT NULL, 
	metric_value FLOAT, 
	experiment_id INTEGER NOT NULL, 
	run_id VARCHAR(32) NOT NULL, 
	dataset_uuid VARCHAR(36), 
	dataset_name VARCHAR(500), 
	dataset_digest VARCHAR(36), 
	CONSTRAINT logged_model_metrics_pk PRIMARY KEY (model_id, metric_name, metric_timestamp_ms, metric_step, run_id), 
	CONSTRAINT fk_logged_model_metrics_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_metrics_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE, 
	CONSTRAINT fk_logged_model_metrics_run_id FOREIGN KEY(run_id) REFERENCES runs (run_uuid) ON DELETE CASCADE
);
CREATE TABLE logged_model_params (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	param_key VARCHAR(255) NOT NULL, 
	param_value TEXT NOT NULL, 
	CONSTRAINT logged_model_params_pk PRIMARY KEY (model_id, param_key), 
	CONSTRAINT fk_logged_model_params_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_params_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_model_tags (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	tag_key VARCHAR(255) NOT NULL, 
	tag_value TEXT NOT NULL, 
	CONSTRAINT logged_model_tags_pk PRIMARY KEY (model_id, tag_key), 
	CONSTRAINT fk_logged_model_tags_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_logged_model_tags_model_id FOREIGN KEY(model_id) REFERENCES logged_models (model_id) ON DELETE CASCADE
);
CREATE TABLE logged_models (
	model_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(500) NOT NULL, 
	artifact_location VARCHAR(1000) NOT NULL, 
	creation_timestamp_ms BIGINT NOT NULL, 
	last_updated_timestamp_ms BIGINT NOT NULL, 
	status INTEGER NOT NULL, 
	lifecycle_stage VARCHAR(32), 
	model_type VARCHAR(500), 
	source_run_id VARCHAR(32), 
	status_message VARCHAR(1000), 
	CONSTRAINT logged_models_pk PRIMARY KEY (model_id), 
	CONSTRAINT logged_models_lifecycle_stage_check CHECK (lifecycle_stage IN ('active', 'deleted')), 
	CONSTRAINT fk_logged_models_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE mcp_access_endpoints (
	id VARCHAR(36) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	server_name VARCHAR(256) NOT NULL, 
	server_version VARCHAR(128), 
	server_alias VARCHAR(256), 
	url VARCHAR(2048) NOT NULL, 
	transport_type VARCHAR(32) DEFAULT 'streamable-http' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_access_endpoints_pk PRIMARY KEY (id), 
	CONSTRAINT mcp_access_endpoints_server_fkey FOREIGN KEY(workspace, server_name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	CONSTRAINT mcp_server_aliases_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT mcp_server_aliases_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_tags_pk PRIMARY KEY (workspace, name, "key"), 
	CONSTRAINT mcp_server_tags_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	CONSTRAINT mcp_server_version_tags_pk PRIMARY KEY (workspace, name, version, "key"), 
	CONSTRAINT mcp_server_version_tags_version_fkey FOREIGN KEY(workspace, name, version) REFERENCES mcp_server_versions (workspace, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_server_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	version VARCHAR(128) NOT NULL, 
	version_major INTEGER NOT NULL, 
	version_minor INTEGER NOT NULL, 
	version_patch INTEGER NOT NULL, 
	version_prerelease_sort_key VARCHAR(512) NOT NULL, 
	server_json JSON NOT NULL, 
	status VARCHAR(20) DEFAULT 'draft' NOT NULL, 
	tools JSON, 
	source VARCHAR(512), 
	connect_options JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_server_versions_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT mcp_server_versions_server_fkey FOREIGN KEY(workspace, name) REFERENCES mcp_servers (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE mcp_servers (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	display_name VARCHAR(256), 
	description TEXT, 
	icons JSON, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT mcp_servers_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE "metrics" (
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT NOT NULL, 
	timestamp BIGINT NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	step BIGINT DEFAULT '0' NOT NULL, 
	is_nan BOOLEAN DEFAULT '0' NOT NULL, 
	CONSTRAINT metric_pk PRIMARY KEY ("key", timestamp, step, run_uuid, value, is_nan), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid), 
	CHECK (is_nan IN (0, 1))
);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.uniform',44.505,1798193561671,'4fbcc3dfe8a8400d98352c5810b99096',10,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.uniform',44.95,1798193561671,'4fbcc3dfe8a8400d98352c5810b99096',23,0);
INSERT INTO "metrics" VALUES('games',200.0,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('mean',44.02,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('sd',9.20397554479289858875e+00,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('se',6.5081935215982067433e-01,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('min',23.0,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('q1',37.0,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('median',44.0,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('q3',50.0,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('max',67.0,1798193561708,'797c31b6d6c14555811d6d99c096eb76',0,0);
INSERT INTO "metrics" VALUES('games',200.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('mean',44.505,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('sd',8.59004770638615,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('se',6.07408098390159523205e-01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('min',26.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('q1',38.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('median',45.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('q3',51.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('max',64.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('exponent',10.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('mean_difference',4.84999999999999431565e-01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('low',-1.26516726796091183437e+00,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('high',2.23516726796091091955e+00,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('ks_d',0.06,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('ks_p',7.32136668271833102039e-01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',7.32136668271833102039e-01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('randomization_p',5.88241175882411759801e-01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',6.26337366263373662711e-01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('win_probability',4.85350000000000059152e-01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',0.500225,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('tally_difference',94.0,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('tally_noise',9.69978444415475706853e+01,1798193561747,'645a5de39f2a4285b708766bc01e476f',0,0);
INSERT INTO "metrics" VALUES('games',200.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('mean',44.95,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('sd',9.02634335552660616031e+00,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('se',6.38258859601099848291e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('min',23.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('q1',38.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('median',44.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('q3',51.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('max',66.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('exponent',23.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('mean_difference',9.29999999999999715782e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('low',-8.62074915394726248862e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('high',2.72207491539472545838e+00,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('ks_d',0.105,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('ks_p',1.5328511867185024009e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',3.06570237343700480181e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('randomization_p',3.13168683131686831355e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',6.26337366263373662711e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('win_probability',4.69350000000000044941e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',4.84225000000000072031e-01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('tally_difference',90.0,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('tally_noise',9.76309169213999723541e+01,1798193561781,'71bc88826bf447eeb1856226a19140c2',0,0);
INSERT INTO "metrics" VALUES('optimum_low.weighted.random',1.0,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',0,0);
INSERT INTO "metrics" VALUES('optimum_low.weighted.avoid',1.0,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',0,0);
INSERT INTO "metrics" VALUES('optimum_scatter.weighted.avoid',0.2295,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',0,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.random',4.8403333333333335986e+01,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',1,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.random',4.43733333333333348482e+01,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',20,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.random',4.59266666666666694123e+01,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',25,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.random',4.46133333333333368395e+01,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',30,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.avoid',4.95066666666666677087e+01,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',1,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.avoid',47.12,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',20,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.avoid',46.69,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',25,0);
INSERT INTO "metrics" VALUES('mean_by_exponent.weighted.avoid',45.9,1798193565111,'5fcae8a8ee9641fe8835fb0db87821d7',30,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('mean',4.8403333333333335986e+01,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('sd',8.54384651468199685098e+00,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('se',4.93279208516649636528e-01,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('min',27.0,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('q1',42.0,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('median',50.0,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('q3',55.0,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('max',65.0,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('exponent',1.0,1798193565148,'ad293eb8cc06421ca2b6b447fa43db67',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('mean',4.43733333333333348482e+01,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('sd',8.20559126341074751564e+00,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('se',4.73750032479023586162e-01,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('min',26.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('q1',38.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('median',44.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('q3',50.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('max',66.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('exponent',20.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-4.03000000000000113686e+00,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('low',-5.37320580242853296226e+00,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('high',-2.68679419757146975555e+00,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('ks_d',0.24,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('ks_p',1.64072339495866746294e-08,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',2.13294041344626756967e-07,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('win_probability',6.36633333333333273351e-01,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',6.51055555555555498514e-01,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('tally_difference',172.0,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.15263485423862803718e+02,1798193565184,'481ae0351f404edf9c767c819ab8c15d',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('mean',4.59266666666666694123e+01,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('sd',8.87414542810476625334e+00,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('se',5.12349025174417271877e-01,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('min',23.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('q1',39.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('median',46.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('q3',52.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('max',68.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('exponent',25.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-2.47666666666666657192e+00,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('low',-3.87345233338613059714e+00,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('high',-1.07988099994720232466e+00,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('ks_d',1.76666666666666666296e-01,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('ks_p',8.02856064755517800576e-05,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',6.42284851804414240461e-04,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('randomization_p',1.09989001099890021037e-03,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',5.49945005499450148556e-03,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('win_probability',0.588211111111111,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',6.03399999999999936406e-01,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('tally_difference',144.0,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.17666568366213908803e+02,1798193565226,'65aa0bcd985740c7b38c30bf0b2898c1',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('mean',4.46133333333333368395e+01,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('sd',8.85051378186026838079e+00,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('se',5.10984651442351833772e-01,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('min',25.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('q1',38.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('median',44.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('q3',51.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('max',66.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('exponent',30.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-3.78999999999999914734e+00,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('low',-5.18485603964492,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('high',-2.39514396035507814985e+00,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('ks_d',2.06666666666666665186e-01,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('ks_p',2.00960284146969e-06,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',1.80864255732272111634e-05,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('win_probability',6.23716666666666696983e-01,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',6.3835555555555556495e-01,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('tally_difference',166.0,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.17127607262519717323e+02,1798193565266,'1acfb537eeb748a5b07387c7f57ad829',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('mean',4.49233333333333320061e+01,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('sd',8.81417918685657397759e+00,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('se',5.08886872621723940213e-01,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('min',25.0,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('q1',38.0,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('median',45.0,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('q3',51.0,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('max',69.0,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-3.48000000000000397903e+00,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('low',-4.87189408725657635557e+00,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('high',-2.0881059127434316025e+00,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('ks_d',2.23333333333333328152e-01,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('ks_p',2.07606831701363301256e-07,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',2.07606831701363306525e-06,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('win_probability',6.15466666666666606388e-01,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',6.29966666666666563756e-01,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('tally_difference',160.0,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.17937303186459331528e+02,1798193565306,'0fc60533f13c4f3998acb743f008a30b',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('mean',4.95066666666666677087e+01,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('sd',7.47727586782562525513e+00,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('se',4.31700723509421679935e-01,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('min',29.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('q1',45.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('median',50.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('q3',56.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('max',63.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('exponent',1.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.mean_difference',1.10333333333333172276e+00,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.low',-1.84088935974559886332e-01,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.high',2.39075560264122355391e+00,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_d',0.11,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p',3.12341743341434871505e-02,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p_holm',9.37025230024304545128e-02,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p',0.0984901509849015,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p_holm',2.12378762123787617754e-01,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.win_probability',4.65250000000000052402e-01,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.first_mover_wins',4.8238888888888892259e-01,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_difference',126.0,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_noise',1.11205067913763926417e+02,1798193565343,'1cece8bb7ff5479197193b428aada621',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('mean',47.12,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('sd',8.19406751710750747008e+00,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('se',4.73084708675998721894e-01,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('min',27.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('q1',41.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('median',47.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('q3',53.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('max',66.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('exponent',20.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-2.38666666666667026674e+00,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('low',-3.64449022013644929884e+00,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('high',-1.12884311319689123465e+00,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('ks_d',1.5333333333333332149e-01,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('ks_p',8.17989261630191880937e-04,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',4.08994630815095929626e-03,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('win_probability',5.92200000000000059685e-01,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',6.0887777777777774002e-01,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('tally_difference',148.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.12537595451471389646e+02,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.mean_difference',2.74666666666666259288e+00,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.low',1.43178319065618264716e+00,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.high',4.06155014267714253861e+00,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_d',1.66666666666666657414e-01,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p',2.14868837941220239143e-04,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p_holm',1.28921302764732148907e-03,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p',9.99900009999000154332e-05,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p_holm',1.29987001299870026833e-03,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.win_probability',4.04683333333333339343e-01,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.first_mover_wins',4.20699999999999962874e-01,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_difference',146.0,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_noise',1.14996371135302155152e+02,1798193565384,'116f8dccdab94da186b56cf29ff11180',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('mean',46.69,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('sd',8.10758965620762239723e+00,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('se',4.68091907049049571476e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('min',26.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('q1',40.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('median',47.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('q3',53.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('max',64.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('exponent',25.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-2.81666666666667,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('low',-4.06725983090340204029e+00,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('high',-1.56607350242993814681e+00,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('ks_d',1.73333333333333339254e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('ks_p',9.87551697097418368712e-05,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',6.91286187968192817471e-04,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('win_probability',6.04177777777777702539e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',6.21033333333333326109e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('tally_difference',134.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.11322732515434680072e+02,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.mean_difference',7.63333333333328312164e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.low',-5.99628113007784291355e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.high',2.12629477967444113772e+00,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_d',6.66666666666666657414e-02,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p',3.88538673138102252924e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p_holm',3.88538673138102252924e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p',2.76672332766723316765e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p_holm',2.76672332766723316765e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.win_probability',4.68149999999999955058e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.first_mover_wins',4.84366666666666556562e-01,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_difference',112.0,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_noise',1.17213531352693138391e+02,1798193565424,'5a6126d3f3a645328c964cd03abfc6f3',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('mean',45.9,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('sd',8.23586251937992841476e+00,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('se',4.75497744257275090085e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('min',27.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('q1',39.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('median',46.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('q3',52.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('max',64.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('exponent',30.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-3.60666666666666912988e+00,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('low',-4.86799737456943137914e+00,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('high',-2.34533595876390688061e+00,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('ks_d',2.23333333333333328152e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('ks_p',1.85144252263210109376e-07,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',2.03658677489531107058e-06,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('randomization_p',9.99900009999000154332e-05,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',1.29987001299870026833e-03,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('win_probability',6.30594444444444346409e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',6.46322222222222131371e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('tally_difference',160.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.10537504518174728223e+02,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.mean_difference',1.28666666666666174023e+00,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.low',-0.0841762196306357,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.high',2.65750955296395918736e+00,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_d',0.09,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p',1.12835699516302429001e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p_holm',2.25671399032604858003e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p',6.45935406459354072294e-02,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p_holm',2.12378762123787617754e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.win_probability',4.56488888888888832973e-01,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.first_mover_wins',0.472,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_difference',146.0,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_noise',1.16351074080049158969e+02,1798193565466,'be3a3f2dcada41d0b5f06c518a7723de',0,0);
INSERT INTO "metrics" VALUES('games',300.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('mean',4.83666666666666671386e+01,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('sd',6.74863213358606905956e+00,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('se',3.89632457898767492476e-01,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('min',32.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('q1',44.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('median',49.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('q3',53.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('max',66.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('mean_difference',-1.14000000000000056843e+00,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('low',-2.28211664927815416348e+00,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('high',2.11664927815280456968e-03,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('ks_d',0.14,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('ks_p',2.48665161339653960348e-03,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('ks_p_holm',9.94660645358615841393e-03,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('randomization_p',5.30946905309469044387e-02,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('randomization_p_holm',2.12378762123787617754e-01,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('win_probability',0.55975,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('first_mover_wins',5.78255555555555522673e-01,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('tally_difference',160.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('tally_noise',1.08072427158843069609e+02,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.mean_difference',3.44333333333333513337e+00,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.low',2.18443058815999302524e+00,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.high',4.70223607850667768559e+00,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_d',2.26666666666666655194e-01,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p',1.09682620272893582413e-07,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.ks_p_holm',1.31619144327472304193e-06,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p',9.99900009999000154332e-05,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.randomization_p_holm',1.29987001299870026833e-03,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.win_probability',3.73277777777777763912e-01,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.first_mover_wins',3.89133333333333331083e-01,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_difference',194.0,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
INSERT INTO "metrics" VALUES('vs_random.tally_noise',1.16099684413169484291e+02,1798193565511,'f5eb5c3b32854001b8c14cc66deb599a',0,0);
CREATE TABLE "model_definitions" (
	model_definition_id VARCHAR(36) NOT NULL, 
	name VARCHAR(255) NOT NULL, 
	secret_id VARCHAR(36), 
	provider VARCHAR(64) NOT NULL, 
	model_name VARCHAR(256) NOT NULL, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_definitions_pk PRIMARY KEY (model_definition_id), 
	CONSTRAINT fk_model_definitions_secret_id FOREIGN KEY(secret_id) REFERENCES secrets (secret_id) ON DELETE SET NULL, 
	CONSTRAINT uq_model_definitions_workspace_name UNIQUE (workspace, name)
);
CREATE TABLE "model_version_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_tag_pk PRIMARY KEY (workspace, "key", name, version), 
	CONSTRAINT fk_model_version_tags_model_versions FOREIGN KEY(workspace, name, version) REFERENCES model_versions (workspace, name, version) ON UPDATE CASCADE
);
CREATE TABLE "model_versions" (
	name VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	user_id VARCHAR(256), 
	current_stage VARCHAR(20), 
	source VARCHAR(500), 
	run_id VARCHAR(32), 
	status VARCHAR(20), 
	status_message VARCHAR(500), 
	run_link VARCHAR(500), 
	storage_location VARCHAR(500), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT model_version_pk PRIMARY KEY (workspace, name, version), 
	CONSTRAINT fk_model_versions_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
CREATE TABLE online_scoring_configs (
	online_scoring_config_id VARCHAR(36) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	sample_rate FLOAT NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	filter_string TEXT, 
	CONSTRAINT online_scoring_config_pk PRIMARY KEY (online_scoring_config_id), 
	CONSTRAINT fk_online_scoring_configs_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE, 
	CONSTRAINT fk_online_scoring_configs_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id)
);
CREATE TABLE "params" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000) NOT NULL, 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT param_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "params" VALUES('command','python -m pipeline sweep experiment=mine games=200 figures=svg cluster=inline out=out/7','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('store','results/games','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('placement','uniform','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('rules','hasbro','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('rules.rows','10','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('rules.columns','10','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('rules.touching','allowed','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('rules.feedback','named','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('seed','0','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('cells','3','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('paired','false','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('games','200','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('optimum_status.weighted.uniform','too_few_points','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "params" VALUES('cell','strategy=density placement=uniform','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('strategy','density','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('placement','uniform','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('rules','hasbro','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('rules.rows','10','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('rules.columns','10','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('rules.touching','allowed','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('rules.feedback','named','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('seed','0','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('games','200','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('paired','false','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('code','f72db868d34','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=10 placement=uniform','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('strategy','weighted','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('exponent','10','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('strategy.parity','prefer','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('strategy.finish','room','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('placement','uniform','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('rules','hasbro','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('rules.rows','10','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('rules.columns','10','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('rules.touching','allowed','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('rules.feedback','named','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('seed','0','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('games','200','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('paired','false','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('code','f8137198221','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=23 placement=uniform','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('strategy','weighted','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('exponent','23','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('strategy.parity','prefer','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('strategy.finish','room','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('placement','uniform','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('rules','hasbro','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('rules.rows','10','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('rules.columns','10','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('rules.touching','allowed','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('rules.feedback','named','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('seed','0','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('games','200','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('paired','false','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('code','f6ccfaf430a','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "params" VALUES('command','python -m pipeline sweep exponent=1,20,25,30,inf games=300 cluster=inline out=out/10','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('store','results/games','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('strategy','weighted','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('strategy.parity','prefer','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('strategy.finish','axis','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('rules','hasbro','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('rules.rows','10','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('rules.columns','10','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('rules.touching','allowed','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('rules.feedback','named','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('seed','0','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('cells','10','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('paired','false','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('games','300','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('optimum_status.weighted.random','edge','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('optimum_status.weighted.avoid','edge','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=1 placement=random','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('strategy','weighted','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('exponent','1','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('strategy.parity','prefer','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('strategy.finish','axis','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('placement','random','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('rules','hasbro','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('rules.rows','10','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('rules.columns','10','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('rules.touching','allowed','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('rules.feedback','named','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('seed','0','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('games','300','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('paired','false','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('code','f1ef52dffa7','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=20 placement=random','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('strategy','weighted','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('exponent','20','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('strategy.parity','prefer','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('strategy.finish','axis','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('placement','random','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('rules','hasbro','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('rules.rows','10','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('rules.columns','10','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('rules.touching','allowed','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('rules.feedback','named','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('seed','0','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('games','300','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('paired','false','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('code','ffc7a808650','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=25 placement=random','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('strategy','weighted','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('exponent','25','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('strategy.parity','prefer','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('strategy.finish','axis','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('placement','random','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('rules','hasbro','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('rules.rows','10','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('rules.columns','10','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('rules.touching','allowed','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('rules.feedback','named','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('seed','0','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('games','300','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('paired','false','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('code','f86264e4f50','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=30 placement=random','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('strategy','weighted','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('exponent','30','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('strategy.parity','prefer','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('strategy.finish','axis','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('placement','random','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('rules','hasbro','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('rules.rows','10','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('rules.columns','10','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('rules.touching','allowed','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('rules.feedback','named','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('seed','0','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('games','300','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('paired','false','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('code','f7b6e3f96bd','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=inf placement=random','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('strategy','weighted','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('exponent','inf','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('strategy.parity','prefer','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('strategy.finish','axis','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('placement','random','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('rules','hasbro','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('rules.rows','10','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('rules.columns','10','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('rules.touching','allowed','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('rules.feedback','named','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('seed','0','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('games','300','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('paired','false','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('code','f7aa800fdea','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=1 placement=avoid','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('strategy','weighted','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('exponent','1','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('strategy.parity','prefer','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('strategy.finish','axis','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('placement','avoid','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('placement.scout_games','5000','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('placement.scout_shots','17','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('placement.bans','10','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('rules','hasbro','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('rules.rows','10','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('rules.columns','10','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('rules.touching','allowed','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('rules.feedback','named','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('seed','0','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('banned','D4 D6 E3 E5 E7 F4 F6 F8 G5 G7','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('games','300','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('paired','false','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('code','f1ef52dffa7','1cece8bb7ff5479197193b428aada621');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=20 placement=avoid','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('strategy','weighted','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('exponent','20','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('strategy.parity','prefer','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('strategy.finish','axis','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('placement','avoid','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('placement.scout_games','5000','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('placement.scout_shots','17','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('placement.bans','10','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('rules','hasbro','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('rules.rows','10','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('rules.columns','10','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('rules.touching','allowed','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('rules.feedback','named','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('seed','0','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('banned','C7 D4 D6 D8 E5 E7 F4 F6 G5 G7','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('games','300','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('paired','false','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('code','ffc7a808650','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=25 placement=avoid','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('strategy','weighted','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('exponent','25','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('strategy.parity','prefer','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('strategy.finish','axis','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('placement','avoid','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('placement.scout_games','5000','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('placement.scout_shots','17','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('placement.bans','10','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('rules','hasbro','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('rules.rows','10','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('rules.columns','10','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('rules.touching','allowed','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('rules.feedback','named','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('seed','0','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('banned','D4 D6 D8 E5 E7 F4 F6 G5 G7 H4','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('games','300','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('paired','false','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('code','f86264e4f50','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=30 placement=avoid','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('strategy','weighted','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('exponent','30','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('strategy.parity','prefer','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('strategy.finish','axis','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('placement','avoid','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('placement.scout_games','5000','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('placement.scout_shots','17','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('placement.bans','10','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('rules','hasbro','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('rules.rows','10','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('rules.columns','10','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('rules.touching','allowed','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('rules.feedback','named','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('seed','0','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('banned','C7 D4 D8 E5 E7 F4 F6 G5 G7 H4','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('games','300','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('paired','false','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('code','f7b6e3f96bd','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "params" VALUES('cell','strategy=weighted exponent=inf placement=avoid','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('strategy','weighted','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('exponent','inf','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('strategy.parity','prefer','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('strategy.finish','axis','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('placement','avoid','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('placement.scout_games','5000','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('placement.scout_shots','17','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('placement.bans','10','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('rules','hasbro','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('rules.rows','10','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('rules.columns','10','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('rules.fleet','[5,4,3,3,2]','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('rules.touching','allowed','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('rules.feedback','named','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('seed','0','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('banned','C3 C7 D4 D8 E5 F6 G3 G7 H4 H8','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('games','300','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('paired','false','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "params" VALUES('code','f7aa800fdea','f5eb5c3b32854001b8c14cc66deb599a');
CREATE TABLE "registered_model_aliases" (
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_alias_pk PRIMARY KEY (workspace, name, alias), 
	CONSTRAINT fk_registered_model_aliases_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE "registered_model_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(5000), 
	name VARCHAR(256) NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_tag_pk PRIMARY KEY (workspace, "key", name), 
	CONSTRAINT fk_registered_model_tags_registered_models FOREIGN KEY(workspace, name) REFERENCES registered_models (workspace, name) ON UPDATE CASCADE
);
CREATE TABLE "registered_models" (
	name VARCHAR(256) NOT NULL, 
	creation_time BIGINT, 
	last_updated_time BIGINT, 
	description VARCHAR(5000), 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT registered_model_pk PRIMARY KEY (workspace, name)
);
CREATE TABLE review_queue_items (
	queue_id VARCHAR(36) NOT NULL, 
	item_type VARCHAR(16) NOT NULL, 
	item_id VARCHAR(50) NOT NULL, 
	status VARCHAR(16) NOT NULL, 
	completed_by VARCHAR(250), 
	completed_time_ms BIGINT, 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	CONSTRAINT review_queue_items_pk PRIMARY KEY (queue_id, item_id), 
	CONSTRAINT fk_review_queue_items_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_label_schemas (
	queue_id VARCHAR(36) NOT NULL, 
	schema_id VARCHAR(36) NOT NULL, 
	CONSTRAINT review_queue_label_schemas_pk PRIMARY KEY (queue_id, schema_id), 
	CONSTRAINT fk_review_queue_label_schemas_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queue_users (
	queue_id VARCHAR(36) NOT NULL, 
	user_id VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queue_users_pk PRIMARY KEY (queue_id, user_id), 
	CONSTRAINT fk_review_queue_users_queue_id FOREIGN KEY(queue_id) REFERENCES review_queues (queue_id) ON DELETE CASCADE
);
CREATE TABLE review_queues (
	queue_id VARCHAR(36) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	name VARCHAR(250) NOT NULL, 
	queue_type VARCHAR(16) NOT NULL, 
	created_by VARCHAR(255), 
	creation_time_ms BIGINT NOT NULL, 
	last_update_time_ms BIGINT NOT NULL, 
	name_key VARCHAR(250) NOT NULL, 
	CONSTRAINT review_queues_pk PRIMARY KEY (queue_id), 
	CONSTRAINT fk_review_queues_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE, 
	CONSTRAINT uq_review_queues_experiment_name_key UNIQUE (experiment_id, name_key)
);
CREATE TABLE "runs" (
	run_uuid VARCHAR(32) NOT NULL, 
	name VARCHAR(250), 
	source_type VARCHAR(20), 
	source_name VARCHAR(500), 
	entry_point_name VARCHAR(50), 
	user_id VARCHAR(256), 
	status VARCHAR(9), 
	start_time BIGINT, 
	end_time BIGINT, 
	source_version VARCHAR(50), 
	lifecycle_stage VARCHAR(20), 
	artifact_uri VARCHAR(200), 
	experiment_id INTEGER, deleted_time BIGINT, 
	CONSTRAINT run_pk PRIMARY KEY (run_uuid), 
	CONSTRAINT source_type CHECK (source_type IN ('NOTEBOOK', 'JOB', 'LOCAL', 'UNKNOWN', 'PROJECT')), 
	CONSTRAINT runs_lifecycle_stage CHECK (lifecycle_stage IN ('active', 'deleted')), 
	FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CHECK (status IN ('SCHEDULED', 'FAILED', 'FINISHED', 'RUNNING', 'KILLED'))
);
INSERT INTO "runs" VALUES('4fbcc3dfe8a8400d98352c5810b99096','Sweep of strategy, exponent','UNKNOWN','','','unknown','FINISHED',1798193561657,1798193561825,'','active','file://{PROJECT}/results/mlartifacts/4fbcc3dfe8a8400d98352c5810b99096/artifacts',1,NULL);
INSERT INTO "runs" VALUES('797c31b6d6c14555811d6d99c096eb76','strategy=density','UNKNOWN','','','unknown','FINISHED',1798193561698,1798193561727,'','active','file://{PROJECT}/results/mlartifacts/797c31b6d6c14555811d6d99c096eb76/artifacts',1,NULL);
INSERT INTO "runs" VALUES('645a5de39f2a4285b708766bc01e476f','strategy=weighted exponent=10','UNKNOWN','','','unknown','FINISHED',1798193561737,1798193561766,'','active','file://{PROJECT}/results/mlartifacts/645a5de39f2a4285b708766bc01e476f/artifacts',1,NULL);
INSERT INTO "runs" VALUES('71bc88826bf447eeb1856226a19140c2','strategy=weighted exponent=23','UNKNOWN','','','unknown','FINISHED',1798193561772,1798193561799,'','active','file://{PROJECT}/results/mlartifacts/71bc88826bf447eeb1856226a19140c2/artifacts',1,NULL);
INSERT INTO "runs" VALUES('5fcae8a8ee9641fe8835fb0db87821d7','Sweep of exponent, placement','UNKNOWN','','','unknown','FINISHED',1798193565098,1798193565563,'','active','file://{PROJECT}/results/mlartifacts/5fcae8a8ee9641fe8835fb0db87821d7/artifacts',1,NULL);
INSERT INTO "runs" VALUES('ad293eb8cc06421ca2b6b447fa43db67','exponent=1 placement=random','UNKNOWN','','','unknown','FINISHED',1798193565139,1798193565167,'','active','file://{PROJECT}/results/mlartifacts/ad293eb8cc06421ca2b6b447fa43db67/artifacts',1,NULL);
INSERT INTO "runs" VALUES('481ae0351f404edf9c767c819ab8c15d','exponent=20 placement=random','UNKNOWN','','','unknown','FINISHED',1798193565175,1798193565206,'','active','file://{PROJECT}/results/mlartifacts/481ae0351f404edf9c767c819ab8c15d/artifacts',1,NULL);
INSERT INTO "runs" VALUES('65aa0bcd985740c7b38c30bf0b2898c1','exponent=25 placement=random','UNKNOWN','','','unknown','FINISHED',1798193565215,1798193565248,'','active','file://{PROJECT}/results/mlartifacts/65aa0bcd985740c7b38c30bf0b2898c1/artifacts',1,NULL);
INSERT INTO "runs" VALUES('1acfb537eeb748a5b07387c7f57ad829','exponent=30 placement=random','UNKNOWN','','','unknown','FINISHED',1798193565255,1798193565286,'','active','file://{PROJECT}/results/mlartifacts/1acfb537eeb748a5b07387c7f57ad829/artifacts',1,NULL);
INSERT INTO "runs" VALUES('0fc60533f13c4f3998acb743f008a30b','exponent=inf placement=random','UNKNOWN','','','unknown','FINISHED',1798193565294,1798193565325,'','active','file://{PROJECT}/results/mlartifacts/0fc60533f13c4f3998acb743f008a30b/artifacts',1,NULL);
INSERT INTO "runs" VALUES('1cece8bb7ff5479197193b428aada621','exponent=1 placement=avoid','UNKNOWN','','','unknown','FINISHED',1798193565332,1798193565365,'','active','file://{PROJECT}/results/mlartifacts/1cece8bb7ff5479197193b428aada621/artifacts',1,NULL);
INSERT INTO "runs" VALUES('116f8dccdab94da186b56cf29ff11180','exponent=20 placement=avoid','UNKNOWN','','','unknown','FINISHED',1798193565372,1798193565407,'','active','file://{PROJECT}/results/mlartifacts/116f8dccdab94da186b56cf29ff11180/artifacts',1,NULL);
INSERT INTO "runs" VALUES('5a6126d3f3a645328c964cd03abfc6f3','exponent=25 placement=avoid','UNKNOWN','','','unknown','FINISHED',1798193565414,1798193565448,'','active','file://{PROJECT}/results/mlartifacts/5a6126d3f3a645328c964cd03abfc6f3/artifacts',1,NULL);
INSERT INTO "runs" VALUES('be3a3f2dcada41d0b5f06c518a7723de','exponent=30 placement=avoid','UNKNOWN','','','unknown','FINISHED',1798193565455,1798193565491,'','active','file://{PROJECT}/results/mlartifacts/be3a3f2dcada41d0b5f06c518a7723de/artifacts',1,NULL);
INSERT INTO "runs" VALUES('f5eb5c3b32854001b8c14cc66deb599a','exponent=inf placement=avoid','UNKNOWN','','','unknown','FINISHED',1798193565499,1798193565538,'','active','file://{PROJECT}/results/mlartifacts/f5eb5c3b32854001b8c14cc66deb599a/artifacts',1,NULL);
CREATE TABLE scheduler_leases (
	lease_key VARCHAR(255) NOT NULL, 
	acquired_at BIGINT NOT NULL, 
	ttl_seconds INTEGER NOT NULL, 
	CONSTRAINT scheduler_leases_pk PRIMARY KEY (lease_key)
);
CREATE TABLE scorer_versions (
	scorer_id VARCHAR(36) NOT NULL, 
	scorer_version INTEGER NOT NULL, 
	serialized_scorer TEXT NOT NULL, 
	creation_time BIGINT, 
	CONSTRAINT scorer_version_pk PRIMARY KEY (scorer_id, scorer_version), 
	CONSTRAINT fk_scorer_versions_scorer_id FOREIGN KEY(scorer_id) REFERENCES scorers (scorer_id) ON DELETE CASCADE
);
CREATE TABLE scorers (
	experiment_id INTEGER NOT NULL, 
	scorer_name VARCHAR(256) NOT NULL, 
	scorer_id VARCHAR(36) NOT NULL, 
	CONSTRAINT scorer_pk PRIMARY KEY (scorer_id), 
	CONSTRAINT fk_scorers_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE "secrets" (
	secret_id VARCHAR(36) NOT NULL, 
	secret_name VARCHAR(255) NOT NULL, 
	encrypted_value BLOB NOT NULL, 
	wrapped_dek BLOB NOT NULL, 
	kek_version INTEGER NOT NULL, 
	masked_value VARCHAR(500) NOT NULL, 
	provider VARCHAR(64), 
	auth_config TEXT, 
	description TEXT, 
	created_by VARCHAR(255), 
	created_at BIGINT NOT NULL, 
	last_updated_by VARCHAR(255), 
	last_updated_at BIGINT NOT NULL, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT secrets_pk PRIMARY KEY (secret_id), 
	CONSTRAINT uq_secrets_workspace_secret_name UNIQUE (workspace, secret_name)
);
CREATE TABLE skill_aliases (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	alias VARCHAR(256) NOT NULL, 
	version INTEGER NOT NULL, 
	CONSTRAINT skill_aliases_pk PRIMARY KEY (workspace, organization, name, alias), 
	CONSTRAINT skill_aliases_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_tags_pk PRIMARY KEY (workspace, organization, name, "key"), 
	CONSTRAINT skill_tags_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_version_tags (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value TEXT, 
	CONSTRAINT skill_version_tags_pk PRIMARY KEY (workspace, organization, name, version, "key"), 
	CONSTRAINT skill_version_tags_version_fkey FOREIGN KEY(workspace, organization, name, version) REFERENCES skill_versions (workspace, organization, name, version) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skill_versions (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	version INTEGER NOT NULL, 
	source_type VARCHAR(20), 
	source VARCHAR(2048), 
	ref VARCHAR(2048), 
	subpath VARCHAR(2048), 
	digest VARCHAR(64), 
	status VARCHAR(20) DEFAULT 'active' NOT NULL, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skill_versions_pk PRIMARY KEY (workspace, organization, name, version), 
	CONSTRAINT skill_versions_skill_fkey FOREIGN KEY(workspace, organization, name) REFERENCES skills (workspace, organization, name) ON DELETE CASCADE ON UPDATE CASCADE
);
CREATE TABLE skills (
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	organization VARCHAR(64) DEFAULT '' NOT NULL, 
	name VARCHAR(128) NOT NULL, 
	description TEXT, 
	icons JSON, 
	search_text TEXT, 
	created_by VARCHAR(256), 
	last_updated_by VARCHAR(256), 
	created_at BIGINT NOT NULL, 
	last_updated_at BIGINT NOT NULL, 
	CONSTRAINT skills_pk PRIMARY KEY (workspace, organization, name)
);
CREATE TABLE span_metrics (
	trace_id VARCHAR(50) NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT span_metrics_pk PRIMARY KEY (trace_id, span_id, "key"), 
	CONSTRAINT fk_span_metrics_span FOREIGN KEY(trace_id, span_id) REFERENCES spans (trace_id, span_id) ON DELETE CASCADE
);
CREATE TABLE "spans" (
	trace_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	span_id VARCHAR(50) NOT NULL, 
	parent_span_id VARCHAR(50), 
	name TEXT, 
	type VARCHAR(500), 
	status VARCHAR(50) NOT NULL, 
	start_time_unix_nano BIGINT NOT NULL, 
	end_time_unix_nano BIGINT, 
	duration_ns BIGINT GENERATED ALWAYS AS (end_time_unix_nano - start_time_unix_nano) STORED, 
	content TEXT NOT NULL, 
	input_cost FLOAT, 
	output_cost FLOAT, 
	total_cost FLOAT, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	CONSTRAINT spans_pk PRIMARY KEY (trace_id, span_id), 
	CONSTRAINT fk_spans_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id), 
	CONSTRAINT fk_spans_trace_id FOREIGN KEY(trace_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE sql_assessment_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_assessment_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_span_cost_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	model_name VARCHAR(500), 
	model_provider VARCHAR(500), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	CONSTRAINT sql_span_cost_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_metric_daily_rollups (
	id INTEGER NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	metric_name VARCHAR(250) NOT NULL, 
	grouping_set VARCHAR(50) NOT NULL, 
	trace_status VARCHAR(50), 
	sample_count BIGINT NOT NULL, 
	sum_value FLOAT, 
	min_value FLOAT, 
	max_value FLOAT, 
	p50_value FLOAT, 
	p90_value FLOAT, 
	p99_value FLOAT, 
	CONSTRAINT sql_trace_metric_daily_rollups_pk PRIMARY KEY (id)
);
CREATE TABLE sql_trace_rollup_rebuild_queue (
	experiment_id INTEGER NOT NULL, 
	rollup_day DATE NOT NULL, 
	rollup_family VARCHAR(50) NOT NULL, 
	CONSTRAINT sql_trace_rollup_rebuild_queue_pk PRIMARY KEY (experiment_id, rollup_day, rollup_family)
);
CREATE TABLE "tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	run_uuid VARCHAR(32) NOT NULL, 
	CONSTRAINT tag_pk PRIMARY KEY ("key", run_uuid), 
	FOREIGN KEY(run_uuid) REFERENCES runs (run_uuid)
);
INSERT INTO "tags" VALUES('battleship.key','7280a392dade6a98dadd2562','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('mlflow.note.content','- 600 games in 3 cells.
- Against uniform, density takes 44.02 shots (standard error 0.65), the lowest mean seen.
- Against uniform, weighted (exponent=10) can''t be told from density: difference +0.48, 95% interval -1.27 to +2.24, Holm p = 0.626.
- Against uniform, weighted (exponent=23) can''t be told from density: difference +0.93, 95% interval -0.86 to +2.72, Holm p = 0.626.','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('battleship.version','1.0.0+2fa69b19ac1c','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('battleship.commit','d3f00ec5f8f0','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('battleship.python','3.11.7','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('battleship.numba','0.68.1','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('battleship.numpy','2.4.6','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('mlflow.runName','Sweep of strategy, exponent','4fbcc3dfe8a8400d98352c5810b99096');
INSERT INTO "tags" VALUES('battleship.key','7280a392dade6a98dadd2562-0','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "tags" VALUES('mlflow.parentRunId','4fbcc3dfe8a8400d98352c5810b99096','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "tags" VALUES('mlflow.runName','strategy=density','797c31b6d6c14555811d6d99c096eb76');
INSERT INTO "tags" VALUES('battleship.key','7280a392dade6a98dadd2562-1','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "tags" VALUES('mlflow.parentRunId','4fbcc3dfe8a8400d98352c5810b99096','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "tags" VALUES('mlflow.runName','strategy=weighted exponent=10','645a5de39f2a4285b708766bc01e476f');
INSERT INTO "tags" VALUES('battleship.key','7280a392dade6a98dadd2562-2','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "tags" VALUES('mlflow.parentRunId','4fbcc3dfe8a8400d98352c5810b99096','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "tags" VALUES('mlflow.runName','strategy=weighted exponent=23','71bc88826bf447eeb1856226a19140c2');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('mlflow.note.content','- 3,000 games in 10 cells.
- weighted against random: no optimum can be named. The best is above 1, but the games show no sure rise beyond it.
- weighted against avoid: no optimum can be named. The best is above 1, but the games show no sure rise beyond it.
- Against random, weighted (exponent=20) takes 44.37 shots (standard error 0.47), the lowest mean seen.
- Against avoid, weighted (exponent=30) takes 45.90 shots (standard error 0.48), the lowest mean seen.
- 7 of 8 cells differ in mean from their baseline, at 5% after Holm''s correction.','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('battleship.version','1.0.0+2fa69b19ac1c','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('battleship.commit','d3f00ec5f8f0','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('battleship.python','3.11.7','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('battleship.numba','0.68.1','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('battleship.numpy','2.4.6','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('mlflow.runName','Sweep of exponent, placement','5fcae8a8ee9641fe8835fb0db87821d7');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-0','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=1 placement=random','ad293eb8cc06421ca2b6b447fa43db67');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-1','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=20 placement=random','481ae0351f404edf9c767c819ab8c15d');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-2','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=25 placement=random','65aa0bcd985740c7b38c30bf0b2898c1');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-3','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=30 placement=random','1acfb537eeb748a5b07387c7f57ad829');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-4','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=inf placement=random','0fc60533f13c4f3998acb743f008a30b');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-5','1cece8bb7ff5479197193b428aada621');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','1cece8bb7ff5479197193b428aada621');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=1 placement=avoid','1cece8bb7ff5479197193b428aada621');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-6','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=20 placement=avoid','116f8dccdab94da186b56cf29ff11180');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-7','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=25 placement=avoid','5a6126d3f3a645328c964cd03abfc6f3');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-8','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=30 placement=avoid','be3a3f2dcada41d0b5f06c518a7723de');
INSERT INTO "tags" VALUES('battleship.key','d24b02ccf0505e42e44865f2-9','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "tags" VALUES('mlflow.parentRunId','5fcae8a8ee9641fe8835fb0db87821d7','f5eb5c3b32854001b8c14cc66deb599a');
INSERT INTO "tags" VALUES('mlflow.runName','exponent=inf placement=avoid','f5eb5c3b32854001b8c14cc66deb599a');
CREATE TABLE "trace_info" (
	request_id VARCHAR(50) NOT NULL, 
	experiment_id INTEGER NOT NULL, 
	timestamp_ms BIGINT NOT NULL, 
	execution_time_ms BIGINT, 
	status VARCHAR(50) NOT NULL, 
	client_request_id VARCHAR(50), 
	request_preview VARCHAR(1000), 
	response_preview VARCHAR(1000), 
	db_payload_generation INTEGER DEFAULT '0' NOT NULL, trace_name VARCHAR(4096), session_id VARCHAR(250), input_tokens BIGINT, output_tokens BIGINT, total_tokens BIGINT, cache_read_input_tokens BIGINT, cache_creation_input_tokens BIGINT, cache_creation_input_tokens_above_1hr BIGINT, input_cost FLOAT, output_cost FLOAT, total_cost FLOAT, 
	CONSTRAINT trace_info_pk PRIMARY KEY (request_id), 
	CONSTRAINT fk_trace_info_experiment_id FOREIGN KEY(experiment_id) REFERENCES experiments (experiment_id) ON DELETE CASCADE
);
CREATE TABLE trace_metrics (
	request_id VARCHAR(50) NOT NULL, 
	"key" VARCHAR(250) NOT NULL, 
	value FLOAT, 
	CONSTRAINT trace_metrics_pk PRIMARY KEY (request_id, "key"), 
	CONSTRAINT fk_trace_metrics_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_request_metadata" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_request_metadata_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_request_metadata_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE "trace_tags" (
	"key" VARCHAR(250) NOT NULL, 
	value VARCHAR(8000), 
	request_id VARCHAR(50) NOT NULL, 
	CONSTRAINT trace_tag_pk PRIMARY KEY ("key", request_id), 
	CONSTRAINT fk_trace_tags_request_id FOREIGN KEY(request_id) REFERENCES trace_info (request_id) ON DELETE CASCADE
);
CREATE TABLE webhook_events (
	webhook_id VARCHAR(256) NOT NULL, 
	entity VARCHAR(50) NOT NULL, 
	action VARCHAR(50) NOT NULL, 
	CONSTRAINT webhook_event_pk PRIMARY KEY (webhook_id, entity, action), 
	FOREIGN KEY(webhook_id) REFERENCES webhooks (webhook_id) ON DELETE cascade
);
CREATE TABLE "webhooks" (
	webhook_id VARCHAR(256) NOT NULL, 
	name VARCHAR(256) NOT NULL, 
	description VARCHAR(1000), 
	url VARCHAR(500) NOT NULL, 
	status VARCHAR(20) DEFAULT 'ACTIVE' NOT NULL, 
	secret VARCHAR(1000), 
	creation_timestamp BIGINT, 
	last_updated_timestamp BIGINT, 
	deleted_timestamp BIGINT, 
	workspace VARCHAR(63) DEFAULT 'default' NOT NULL, 
	CONSTRAINT webhook_pk PRIMARY KEY (webhook_id)
);
CREATE TABLE workspaces (
	name VARCHAR(63) NOT NULL, 
	description TEXT, 
	default_artifact_root TEXT, trace_archival_location TEXT, trace_archival_retention VARCHAR(32), 
	CONSTRAINT workspaces_pk PRIMARY KEY (name)
);
INSERT INTO "workspaces" VALUES('default','Default workspace for legacy resources',NULL,NULL,NULL);
CREATE INDEX index_metrics_run_uuid ON metrics (run_uuid);
CREATE INDEX index_latest_metrics_run_uuid ON latest_metrics (run_uuid);
CREATE INDEX index_inputs_input_uuid ON inputs (input_uuid);
CREATE INDEX index_inputs_destination_type_destination_id_source_type ON inputs (destination_type, destination_id, source_type);
CREATE INDEX index_params_run_uuid ON params (run_uuid);
CREATE INDEX index_trace_tags_request_id ON trace_tags (request_id);
CREATE INDEX index_trace_request_metadata_request_id ON trace_request_metadata (request_id);
CREATE INDEX index_tags_run_uuid ON tags (run_uuid);
CREATE INDEX index_datasets_dataset_uuid ON datasets (dataset_uuid);
CREATE INDEX index_datasets_experiment_id_dataset_source_type ON datasets (experiment_id, dataset_source_type);
CREATE INDEX index_logged_model_metrics_model_id ON logged_model_metrics (model_id);
CREATE INDEX index_entity_associations_association_id ON entity_associations (association_id);
CREATE INDEX index_entity_associations_reverse_lookup ON entity_associations (destination_type, destination_id, source_type, source_id);
CREATE INDEX idx_webhook_events_entity ON webhook_events (entity);
CREATE INDEX idx_webhook_events_action ON webhook_events (action);
CREATE INDEX idx_webhook_events_entity_action ON webhook_events (entity, action);
CREATE UNIQUE INDEX index_scorers_experiment_id_scorer_name ON scorers (experiment_id, scorer_name);
CREATE INDEX index_scorer_versions_scorer_id ON scorer_versions (scorer_id);
CREATE INDEX index_evaluation_dataset_tags_dataset_id ON evaluation_dataset_tags (dataset_id);
CREATE INDEX index_evaluation_dataset_records_dataset_id ON evaluation_dataset_records (dataset_id);
CREATE INDEX index_endpoint_model_mappings_endpoint_id ON endpoint_model_mappings (endpoint_id);
CREATE INDEX index_endpoint_model_mappings_model_definition_id ON endpoint_model_mappings (model_definition_id);
CREATE INDEX index_endpoint_tags_endpoint_id ON endpoint_tags (endpoint_id);
CREATE INDEX index_trace_metrics_request_id ON trace_metrics (request_id);
CREATE UNIQUE INDEX unique_endpoint_model_linkage_mapping ON endpoint_model_mappings (endpoint_id, model_definition_id, linkage_type);
CREATE INDEX index_span_metrics_trace_id_span_id ON span_metrics (trace_id, span_id);
CREATE INDEX index_evaluation_datasets_created_time ON evaluation_datasets (created_time);
CREATE INDEX index_evaluation_datasets_name ON evaluation_datasets (name);
CREATE INDEX idx_webhooks_status ON webhooks (status);
CREATE INDEX idx_webhooks_name ON webhooks (name);
CREATE TRIGGER prevent_secrets_aad_mutation
BEFORE UPDATE ON secrets
FOR EACH ROW
WHEN OLD.secret_id != NEW.secret_id OR OLD.secret_name != NEW.secret_name
BEGIN
    SELECT RAISE(ABORT, 'secret_id and secret_name are immutable (used as AAD in encryption)');
END;
CREATE INDEX index_model_definitions_provider ON model_definitions (provider);
CREATE INDEX index_model_definitions_secret_id ON model_definitions (secret_id);
CREATE INDEX index_jobs_name_status_creation_time ON jobs (job_name, workspace, status, creation_time);
CREATE INDEX idx_experiments_workspace ON experiments (workspace);
CREATE INDEX idx_registered_models_workspace ON registered_models (workspace);
CREATE INDEX idx_experiments_workspace_creation_time ON experiments (workspace, creation_time);
CREATE INDEX idx_evaluation_datasets_workspace ON evaluation_datasets (workspace);
CREATE INDEX idx_webhooks_workspace ON webhooks (workspace);
CREATE INDEX idx_secrets_workspace ON secrets (workspace);
CREATE INDEX idx_endpoints_workspace ON endpoints (workspace);
CREATE INDEX idx_model_definitions_workspace ON model_definitions (workspace);
CREATE INDEX idx_budget_policies_workspace ON budget_policies (workspace);
CREATE INDEX index_issues_experiment_id ON issues (experiment_id);
CREATE INDEX index_issues_source_run_id ON issues (source_run_id);
CREATE INDEX index_issues_status ON issues (status);
CREATE INDEX index_metrics_run_uuid_key_step ON metrics (run_uuid, "key", step);
CREATE INDEX idx_guardrails_workspace ON guardrails (workspace);
CREATE INDEX idx_guardrails_scorer ON guardrails (scorer_id, scorer_version);
CREATE INDEX idx_guardrail_configs_endpoint_id ON guardrail_configs (endpoint_id);
CREATE INDEX idx_guardrail_configs_guardrail_id ON guardrail_configs (guardrail_id);
CREATE INDEX idx_model_version_tags_workspace_name_version ON model_version_tags (workspace, name, version);
CREATE INDEX idx_registered_model_tags_workspace_name ON registered_model_tags (workspace, name);
CREATE INDEX index_label_schemas_experiment_id ON label_schemas (experiment_id);
CREATE INDEX index_review_queues_experiment_id ON review_queues (experiment_id);
CREATE INDEX index_review_queue_users_user_id ON review_queue_users (user_id);
CREATE INDEX index_review_queue_items_queue_id_status ON review_queue_items (queue_id, status);
CREATE INDEX index_review_queue_items_item_id ON review_queue_items (item_id);
CREATE INDEX index_review_queue_label_schemas_schema_id ON review_queue_label_schemas (schema_id);
CREATE INDEX idx_mcp_server_versions_latest ON mcp_server_versions (workspace, name, status, version_major DESC, version_minor DESC, version_patch DESC);
CREATE INDEX ix_mcp_access_endpoints_server_name ON mcp_access_endpoints (workspace, server_name);
CREATE INDEX ix_mcp_access_endpoints_version ON mcp_access_endpoints (workspace, server_name, server_version);
CREATE INDEX ix_mcp_access_endpoints_alias ON mcp_access_endpoints (workspace, server_name, server_alias);
CREATE INDEX idx_budget_policies_target_value ON budget_policies (target_value);
CREATE INDEX index_trace_info_experiment_id_timestamp_ms ON trace_info (experiment_id, timestamp_ms);
CREATE INDEX index_trace_info_timestamp_ms_request_id ON trace_info (timestamp_ms, request_id);
CREATE INDEX index_assessments_last_updated_timestamp ON assessments (last_updated_timestamp);
CREATE INDEX index_assessments_trace_id_created_timestamp ON assessments (trace_id, created_timestamp);
CREATE INDEX index_assessments_run_id_created_timestamp ON assessments (run_id, created_timestamp);
CREATE INDEX index_assessments_assessment_type ON assessments (assessment_type);
CREATE INDEX index_spans_experiment_id_status_type ON spans (experiment_id, status, type);
CREATE INDEX index_spans_experiment_id_start_time ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX index_spans_experiment_id_duration ON spans (experiment_id, duration_ns);
CREATE INDEX index_spans_experiment_id_type_status ON spans (experiment_id, type, status);
CREATE INDEX index_trace_info_experiment_id_session_id ON trace_info (experiment_id, session_id);
CREATE INDEX idx_trace_rollups_lookup ON sql_trace_metric_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, trace_status);
CREATE INDEX idx_span_cost_rollups_lookup ON sql_span_cost_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set, model_name, model_provider);
CREATE INDEX idx_assessment_rollups_lookup ON sql_assessment_daily_rollups (experiment_id, rollup_day, metric_name, grouping_set);
CREATE INDEX idx_spans_cost_trace_time_cover ON spans (trace_id, start_time_unix_nano);
CREATE INDEX idx_spans_cost_exp_time_cover ON spans (experiment_id, start_time_unix_nano);
CREATE INDEX idx_assessments_exp_trace_ts ON assessments (experiment_id, trace_timestamp_ms);
CREATE INDEX idx_assessments_exp_trace_ts_name ON assessments (experiment_id, trace_timestamp_ms, name);
CREATE INDEX idx_assessments_exp_name_valid ON assessments (experiment_id, name, valid);
CREATE INDEX index_job_locks_job_id ON job_locks (job_id);
CREATE INDEX index_jobs_status_lease_expires_at ON jobs (status, lease_expires_at);
CREATE INDEX ix_skill_versions_latest_lookup ON skill_versions (workspace, organization, name, status, version);
CREATE INDEX ix_skill_versions_digest ON skill_versions (workspace, organization, name, digest);
CREATE INDEX index_issues_experiment_last_seen ON issues (experiment_id, last_seen_timestamp);
CREATE INDEX index_issues_experiment_updated ON issues (experiment_id, last_updated_timestamp);
CREATE INDEX index_issue_categories_hash ON issue_categories (category_hash);
COMMIT;
