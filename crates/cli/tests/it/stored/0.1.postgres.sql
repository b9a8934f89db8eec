CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);
CREATE TABLE public.access_keys (
    id text NOT NULL,
    account text NOT NULL,
    access text NOT NULL,
    description text NOT NULL,
    secret bytea NOT NULL,
    created_at bigint NOT NULL,
    revoked_at bigint
);
CREATE TABLE public.audit_log (
    id text NOT NULL,
    account text NOT NULL,
    actor text NOT NULL,
    request_id text,
    action text NOT NULL,
    subject text NOT NULL,
    detail text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.change_sets (
    id text NOT NULL,
    stack_id text NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    kind text NOT NULL,
    stage text NOT NULL,
    status_reason text NOT NULL,
    revision_id text NOT NULL,
    operation_id text NOT NULL,
    amendment text NOT NULL,
    created_at bigint NOT NULL,
    changes bytea,
    plan bytea
);
CREATE TABLE public.client_tokens (
    account text NOT NULL,
    action text NOT NULL,
    token text NOT NULL,
    fingerprint bytea NOT NULL,
    stack_id text NOT NULL,
    operation_id text NOT NULL,
    change_set_id text,
    expires_at bigint NOT NULL
);
CREATE TABLE public.drift_detections (
    id text NOT NULL,
    resources bytea NOT NULL
);
CREATE TABLE public.events (
    stack_id text NOT NULL,
    sequence bigint NOT NULL,
    id text NOT NULL,
    operation_id text,
    address text,
    logical_id text NOT NULL,
    resource_type text NOT NULL,
    physical_id text NOT NULL,
    status text NOT NULL,
    reason text NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.journal (
    stack_id text NOT NULL,
    address text NOT NULL,
    physical_id bytea,
    replaced_id bytea
);
CREATE TABLE public.logs (
    operation_id text NOT NULL,
    sequence bigint NOT NULL,
    lines bytea NOT NULL
);
CREATE TABLE public.nonces (
    digest text NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.notifications (
    id text NOT NULL,
    stack_id text NOT NULL,
    url text NOT NULL,
    sequence bigint NOT NULL,
    body bytea NOT NULL,
    attempts bigint NOT NULL,
    due_at bigint NOT NULL
);
CREATE TABLE public.operations (
    id text NOT NULL,
    stack_id text NOT NULL,
    sequence bigint NOT NULL,
    live_stack text,
    account text NOT NULL,
    kind text NOT NULL,
    revision_id text NOT NULL,
    task text NOT NULL,
    dispatch text NOT NULL,
    phase text NOT NULL,
    epoch bigint NOT NULL,
    lease_until bigint,
    cancel text,
    reason text NOT NULL,
    faults bytea,
    created_at bigint NOT NULL,
    finished_at bigint
);
CREATE TABLE public.resources (
    stack_id text NOT NULL,
    address text NOT NULL,
    physical_id text NOT NULL,
    status text NOT NULL,
    status_reason text NOT NULL,
    drift_status text NOT NULL,
    drift_checked_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
CREATE TABLE public.revisions (
    id text NOT NULL,
    stack_id text NOT NULL,
    summary bytea NOT NULL,
    definition bytea NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.schemas (
    digest text NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.sealing_key (
    singleton bigint NOT NULL,
    key_id text NOT NULL,
    CONSTRAINT sealing_key_singleton_check CHECK ((singleton = 1))
);
CREATE TABLE public.sessions (
    digest text NOT NULL,
    key_id bytea NOT NULL,
    expires_at bigint NOT NULL
);
CREATE TABLE public.stacks (
    id text NOT NULL,
    account text NOT NULL,
    region text NOT NULL,
    name text NOT NULL,
    live_name text,
    status text NOT NULL,
    status_reason text NOT NULL,
    revision_id text NOT NULL,
    options text NOT NULL,
    protected bigint NOT NULL,
    simulated bigint NOT NULL,
    state_version bigint NOT NULL,
    drift_status text NOT NULL,
    drift_checked_at bigint,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    outputs bytea
);
CREATE TABLE public.states (
    stack_id text NOT NULL,
    version bigint NOT NULL,
    lineage text NOT NULL,
    serial bigint NOT NULL,
    resources bigint NOT NULL,
    origin text NOT NULL,
    operation_id text,
    created_at bigint NOT NULL,
    secrets bytea NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.stored_parameters (
    account text NOT NULL,
    region text NOT NULL,
    name text NOT NULL,
    version bigint NOT NULL,
    kind text NOT NULL,
    value bytea NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.tags (
    subject text NOT NULL,
    subject_id text NOT NULL,
    account text NOT NULL,
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.template_versions (
    template_id text NOT NULL,
    version bigint NOT NULL,
    content bytea NOT NULL,
    created_at bigint NOT NULL
);
CREATE TABLE public.templates (
    id text NOT NULL,
    account text NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    resource_group_id text NOT NULL,
    latest bigint NOT NULL,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL
);
INSERT INTO public._sqlx_migrations VALUES (1, 'stacks', '2026-12-27 13:36:24.586798+00', true, '\x8a82a6f4b2f12a01611db161447d531eebc45e1552bd88e250142f484b70825613987e4de162b21aaf59c1c5efe16616', 14079078);
INSERT INTO public._sqlx_migrations VALUES (2, 'api', '2026-12-27 13:36:24.60128+00', true, '\x1e61012992a9fa755ac3928418e2112b8fed7f38251afd9e6d6c7a3e025ae69cc0ab3ce790863cae13c1f97066efa1b7', 5570616);
INSERT INTO public._sqlx_migrations VALUES (3, 'sessions', '2026-12-27 13:36:24.607077+00', true, '\x330d38ff8f7cf427714cb0459ef88d7be9090ee0871ddf7a8d073c490c686e0ab3b553574dbb96eb6e97b06e14b65fa6', 1168842);
INSERT INTO public._sqlx_migrations VALUES (4, 'replacements', '2026-12-27 13:36:24.608336+00', true, '\x712e051915186b86c521adb2f4997fc6dbb8f95f200c8382a16b88cdb9ecc344a9580be87b67386b6516d533ea7aee5c', 209913);
INSERT INTO public.access_keys VALUES ('ROSTF4A0FEA4AFFB8EA8A2753', 'default', 'read-write', 'first', '\x0144b34e93c7764108674d8d9b7768704ddc8607ecdbc9f6ea86d6b8b88e3f77d13bde194f79df4c91b122b205f5f5d168e267815766a2a4d166a5ef89652485379bb009138e439c2206c6573093c07faee6703418ff281d3132', 1798378584824, NULL);
INSERT INTO public.audit_log VALUES ('01798378584617524400-32f3ebd8eab24094ad5b5b131c426442', 'default', 'local:0', NULL, 'stack.create', '6db8e4c9-f105-48f8-b043-ade220fad741', 'web operation a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', 1798378584617);
INSERT INTO public.audit_log VALUES ('01798378584680942492-30ce84967eeb498d8683abc5814d916d', 'default', 'local:0', NULL, 'stack.drift', '6db8e4c9-f105-48f8-b043-ade220fad741', 'web operation 2468470d-2606-4fbc-a2bb-6470493c2588', 1798378584680);
INSERT INTO public.audit_log VALUES ('01798378584750376171-e157d55d574c4954bd891f076fa9a40f', 'default', 'local:0', NULL, 'change-set.create', '6db8e4c9-f105-48f8-b043-ade220fad741', 'web change set 55350da9-090d-4a06-a1ab-1c04245a5bf6', 1798378584750);
INSERT INTO public.audit_log VALUES ('01798378584814210394-df118d0742244ad4a0cadc89d0a98f02', 'default', 'local:0', NULL, 'parameter.put', 'db', 'cn-hangzhou version 1', 1798378584814);
INSERT INTO public.audit_log VALUES ('01798378584825288133-5533c428aa6c4211b5183f0610241949', 'default', 'local:0', NULL, 'key.create', 'ROSTF4A0FEA4AFFB8EA8A2753', 'read-write', 1798378584825);
INSERT INTO public.change_sets VALUES ('55350da9-090d-4a06-a1ab-1c04245a5bf6', '6db8e4c9-f105-48f8-b043-ade220fad741', 'next', '', 'UPDATE', 'available', '', '1cba0e3b-456a-40e8-a890-3d7f3ff40961', '6a439079-3b7f-4e9f-a568-81835ca11a7a', '{"options":{"timeout_seconds":null,"parallelism":null,"resource_group_id":null,"notification_urls":null,"abandon_when_created":false},"tags":null,"protected":null}', 1798378584749, '\x0144b34e93c776410808c83c0d26bb25d03fe3a60caf400541b47b9bf9ec4976a796b23b74fec74775cf15dd6efef2844a2b4b4fadaa548b23fd9faf02b3ce405e80f0cd36aa789862785778e762e4596f6551d456e0f37984cfa2520643bd3e6fdda339db685ed579f11a5f439228f338c5315cfae89d50f1e3f116c1bb3afc030744b2d48bf127a4da7fa1bf7dd1afb87921382b9beedefb82f22ff3f1577d47a8325f2a35d5e72bc36d6deb1e27e037249ae68102491f50615bd78ebf6f0da22d7e9a57d90eb7674a7898515e73e93dca17f92093800b1fc190c1be50dd20cb2a289c89071ccc82ebbf7d0f5b86622cc5df13d1521c8108f3ab1428ab4c76b09181340c8cff9d30f31ae63e1928790063a4ac54027ba2951e86f352e491b91020c29983cdde21d6fe3d7a68c30cb2304fd0d0e8fe73c64dbbbc021487c5fa32d1a054c490043a300d9bda045d65a167d5ff1308e61126026e0d6f0cded8db53ee48', '\x0144b34e93c77641084b646cbab5f6a7d1063e8d1f3a36cf6b55e3ae1bb9e1bf1f73e0198baea25982f174529db37e16ca483083d645b0e3691f0f065be10bf5e0b8c4971faf7c6f84f63836e53cc090287fc452d36ff23fc36b79dcde37898c9d726c519c9442dc44969f140af430e888123446b285671fa04a59d2fefa8c863b04163ab5a534bc48a72e5e553c307e21b1ed49a1fdcfd4c78e25fd1f3fd124cfe1f9a837d46ea7c954a2b4d4cac89a011576564ad5a265ca6d624cbccaf7b87f4e9ba78c68c670fe18b6c6589f39de207247e0ae42db9d43ed7ea9d411ab5ca606a11865eb70538ddd9c47fa847d5aeaa0753976008962b9355ce2638164e98d6f749d6ee7dbe76687249874a3f1c61e16ed94a1e26dadd0faccb7d545c4773dd897a6348c131e17004fb5e965c76b53305a9ba479faeed6b8a5cf80bfaf1146ad09ef8898e211840c4a820c7766f6ab7d0e1ae61270803c1c63c15da31be8659f2f0787218199cfc9194d20848ce4de090449c6cf8f2ccaf4e9a3456ac905ed60347a7ccbd339de4136e34711f43fb4ce59977e2af42cb1c829e0e26a32a0e2adcfc6ebbd5c8925f00c2d59a648e743345a1a887aacf55d4779ffd524c5463fef5eac250c85346a5e9dbfc5300f1156cab453ad45ea9a34d1fbc4cc08d1b5a6219619d887f8a874c90a66eca29af2b3215cf1273c47d0eb76f857bd577a869adfbad2793936bf27fce8a4d3a23173348c0b48753c208310352a1a4ccaf21596f46ead719af2ed0979ceebd5b1d3a674a61b707c3ebb4f963909b47652e7f6e04b053404bc12c69c2322cb12b48266a74085750817852a2b225d7b3bbb3727c200880d1f58981b1763cf72db69e5972b9cad7ca76dd0c6cc93c8171d3cc8da1a3a25b17a1bc676c74198b1d4b492ccbf963e2e99299d62075f4d006cae1d4346ede4464144c3fe4d1ffe0587b1012a2e3b0c0e023056576d5e37f93534d81dc0b36841d8918471d395a4d771f5ecef0e0c76f1af9cd40af01aa907aae96be02939890d2b4236be360ae60e762db0a989a3f6cfa382d7545aaa70b911ee10584714643f66334d98b68a9f9f59753867feb00c96e1af3b3a354202ac386c92269156e232078a0aca5c42f1d6fdc5251ce3f7ea8b75bb4f3eea936db089b3524335d4580e8a773a5ed0b31e274ae21e5ccd2377ef2dfc1635c4186052abded274c04d43b282715b9a1b9dbc92cccea76724b77e78ceac683db65e6681fe12e02dfb166b315abfc7112a43850648796533f8ab439b681f38dda0eb7611143c6ecf5dee45e7cb1b1d40c3db376eacc8039394011b54e9a282ea4e90d680c5d8dc840e957cebc391fd5bec293e27b99c67e01c9fdb58fbba5c946ab3d90ac3e093d89f2711ced2d7757765fef83441616f82ca035dfb78c62895a7cc038522a6a2ebed60c805cca1d7ca49fe6c733df9930e2f8190b5adf6d975e66544ba5cb2d4a2c28852151feb0615324cfcf1521afff792e47176893036f888a1ad62e5611ac74217fd6283c44b2f6ac86b46a11cc253dc568e81ecc48a1e2e45b1249f5fbce7bd0aad9b7e54db99e4829a7cc840bf02907babb6c3e89f280cbefe773168b51676bf655cd1b756d894eb20368591535610e2847fb9fcbaf73ee9f3ab2cc77816b25541075585863356acd23bab8bdd22cf2be351414bb529b3547b5f8d94f92a2db7a2e96f0d3c68156705e8fae273d7534a6d2191ae0ae195df77e42676683eb761a966b9f5a22e4b55f2332a2fd9d6fc745fca380714559b125b3c161c0919b1f38a9006ed8263313585a96a60d833e338f8d75197b6cf532285a0067fa78d09664e4b380d570ae7580820d5d478ae3dd680570d53b17a506933230cb0af2a691316be554efebe3c00486993ca0b089f67441e7847cfc40f1525380f1dfd783028e58d561227f22bad05dd3b1cc6a84694f46db540db924b6f6d2cc44175c404d819e444d1bcd0277a157ded6d8189291049dad8db278317fc1fd7438bf636fbca4ee56f01440fb56cc9e8f0bba7ce604a388a8e4cf2e0b0e655951933bead4ab0ae8e0b83edcfa4025cc242056338537c5ece78e4f337b9b2c9cb4cdb2a722ca7ad8a63c4c2c210ebc24514a358ad933915a4728521dbeb75533a0074670c285bd9d583f5cae0bdbacee3ae8ea8e13c80529b6deaabc54739c7e9fa1de7eccfb67de1ed30821059d1c2d0a87a916df4f3b525bb69235a257ab8d00371b34f8dbc03d408fec4d3ad55b1bf54701adc3cbe3d8a738dc0a125bd6ffd0c2d28eaca743d65f6a0cbf33a8bb2ea000dda92b9e5716d9884f83168211fe0c77053c5884594fd37c2f8afdc914c079422d96d04a20ec2a6bd1b022985db26dc538d14d8d081d064326f54f90d262f9016aa65f31583ce339d4e6e40496b18a39b33023a5c9c5f0e0e1a5e8e70fec1b2c614ea04646513433af9730e65e7b16748d93d41d840ea63a464755c40d8c802d0a3dd52137efa518307449943374f1b32c733c8825e5e049b60c2b3cfe19995a9a428a04a956231cf1587bdae267e06cb3894a466ce24f7e3844f597f2a9fe350d3328dd36a06c0eed5145c9528bfd79227301f061756b204a7cdeb8957d5e2460e9f800200d37ef3e4dca50812eb26b8eae39dcca8cc5968390ee17ae1dc1d75eb7f725de3b3b5604f90f309ca36016a43b60f4bc8d916fbfabe1045cc73384ad1516b639b087274b4cce02a38146c8f295c44491f6dd1018e048ce0921e92e5a8a50f014d47b94ad448ed92b1200da2ecbb5be26861d64fa32ea83728454f1763532d6376a72414fe04bfed9dff8a661099169fd3fab92caa4c63668e83ecad9b95bc3db2f01d9b183765f7');
INSERT INTO public.drift_detections VALUES ('2468470d-2606-4fbc-a2bb-6470493c2588', '\x0144b34e93c776410818485bdbc68a54e3986716e18a7921946b5bee9ce911f9ee9e991a326e37bc142cfe80c92a6e5f45f27f617f056158740d5a4275fb6e865e03c724809537ae3e4e99941d3bde8c5ae4ec1b730d61378902e35f444f30157e5f6e78e1469faa71ba3ee6fd41adfcdb5c795a8732b22b716d1e5cf5c5158b95252a5598246ef8d8fca63057a1ad19f9820fb54bd9931284e487b0c534964ed9deff3186b51b113f52410d45855c59a26e8bf62bfd2723e9e762e8e95f16bfabf19390c5e3d35349adddbac11f3f44dae122edb3470cdb018578a454bf5fe6ac1998ed3e854fc2f7e99a');
INSERT INTO public.events VALUES ('6db8e4c9-f105-48f8-b043-ade220fad741', 1, 'b4725701-60b5-43be-b230-22114243cefa', 'a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', NULL, 'web', 'ALIYUN::ROS::Stack', '6db8e4c9-f105-48f8-b043-ade220fad741', 'CREATE_IN_PROGRESS', '', 1798378584617);
INSERT INTO public.events VALUES ('6db8e4c9-f105-48f8-b043-ade220fad741', 2, '0f778032-bcba-48af-b005-ba205b39d96c', 'a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', 'terraform_data.sized', 'sized', 'terraform_data', '', 'CREATE_IN_PROGRESS', 'state changed', 1798378584654);
INSERT INTO public.events VALUES ('6db8e4c9-f105-48f8-b043-ade220fad741', 3, '454c1213-0bde-4797-98fc-3d3e6ff154a8', 'a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', 'terraform_data.sized', 'sized', 'terraform_data', 'ca3540f2-83e2-f269-b90b-fc0efc5a3485', 'CREATE_COMPLETE', 'state changed', 1798378584654);
INSERT INTO public.events VALUES ('6db8e4c9-f105-48f8-b043-ade220fad741', 4, '0460ae04-3ad4-46b7-ba94-3f572a95bb5c', 'a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', NULL, 'web', 'ALIYUN::ROS::Stack', '6db8e4c9-f105-48f8-b043-ade220fad741', 'CREATE_COMPLETE', 'The create operation completed.', 1798378584658);
INSERT INTO public.logs VALUES ('a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', 1, '\x0144b34e93c776410804a8cbe3875a01f2725580e2f1ae5da4d47166d423fe458234069dabf5edc670688dd3fc245714391dea9f47735990cef5850ce1bb1e84878bee8ef86d38eaf538297478597017c524fe5a41b6e0f3e10879dce5b90a0ceea8a1cdef749e8c2259e318b2b1e03d4eb729c2231c997fbf3ac464d2af272252851b3f0ea0371cb3d2e77e4fd943a4abdf5e7ef0299ad3b0ac0182f7d297c5834a8e8d0f63003b404d1fa7641ee25a0a38764b2f811d34af138aa2664111e7e124de591ab81be53964bf2fb37c42837d23116ac4e55449bf475e68c8e4917ea8102b1adff4446a6c26f9fad76cd672a664b7378e74100c04a0ffcbb223160fc62cd8d77757d2926dcbc5579460cfd5bc19e9c86817d94f76eeed9982cecc');
INSERT INTO public.logs VALUES ('2468470d-2606-4fbc-a2bb-6470493c2588', 1, '\x0144b34e93c77641086f64bcdc9988671b5f34999bae171c2b792ba9821eb3e0b1339a160a6db17fd65e74c510099692dd59f974e3e5e9925ef50fbefa8768a78fbf5f2dfa5a54f94e1ab356aa2e48f28fa2980bd8cc880249aedf0b14a6556e4c21ac886a252764fea2f9b0014f75214b6c61a07a06872aae50a39b3af3990a0b243df0d7d3da8715c7ce2b9f5923af03fc61838f162b7a6aa29c75c8390bece55a7459b04a87c7ba01be620cca8cad390c8c754bc3e3d021060772f9397b4815da38d06f5995663a14f2d67ed783905c71798a4c0a04bfd855f90acfa5a11f87196759ae964190');
INSERT INTO public.logs VALUES ('6a439079-3b7f-4e9f-a568-81835ca11a7a', 1, '\x0144b34e93c776410898814a823d7eb8a30bdda359a2a239127433d946de370758befd7686eef707e18c551a54665dd0c361eaebfae4ddb4c6b01bee08c9db2990e868a1656b80953e0d928b7350826e1a70cb0f9867d8c3b82a9c8e8445675b80d5c84b6923e611a12621974004c19a72ad2e7fbf85e38820d22c6d5fbb74f883916938225c3fbddaedf34743d8239c67d3bf3219074d065b502ed25b4ed37e67f5b39b13b42141dd52c325e330ad06499c272c3e26424fb9a4d6ea60c36c793c88c8e66435a7a080e9a482e5d428927fd48303de4f763473976981eaea608796c87135fe3ec2211dc1c0f8f81011ee1a8f7096');
INSERT INTO public.operations VALUES ('a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', '6db8e4c9-f105-48f8-b043-ade220fad741', 1, NULL, 'default', 'create', '32160021-c75f-4fc7-aac1-7876903b20cb', '{"apply":{"replace":[]}}', 'here', 'complete', 0, NULL, NULL, 'The create operation completed.', NULL, 1798378584617, 1798378584658);
INSERT INTO public.operations VALUES ('2468470d-2606-4fbc-a2bb-6470493c2588', '6db8e4c9-f105-48f8-b043-ade220fad741', 2, NULL, 'default', 'drift', '32160021-c75f-4fc7-aac1-7876903b20cb', '{"drift":{"only":[]}}', 'here', 'complete', 0, NULL, NULL, 'The drift operation completed.', NULL, 1798378584680, 1798378584728);
INSERT INTO public.operations VALUES ('6a439079-3b7f-4e9f-a568-81835ca11a7a', '6db8e4c9-f105-48f8-b043-ade220fad741', 3, NULL, 'default', 'plan', '1cba0e3b-456a-40e8-a890-3d7f3ff40961', '{"plan":{"change_set":"55350da9-090d-4a06-a1ab-1c04245a5bf6","replace":[],"imports":[]}}', 'here', 'complete', 0, NULL, NULL, 'The plan operation completed.', NULL, 1798378584750, 1798378584793);
INSERT INTO public.resources VALUES ('6db8e4c9-f105-48f8-b043-ade220fad741', 'terraform_data.sized', 'ca3540f2-83e2-f269-b90b-fc0efc5a3485', 'CREATE_COMPLETE', 'state changed', 'IN_SYNC', 1798378584727, 1798378584654, 1798378584654);
INSERT INTO public.revisions VALUES ('32160021-c75f-4fc7-aac1-7876903b20cb', '6db8e4c9-f105-48f8-b043-ade220fad741', '\x0144b34e93c77641085be8c1251a14316732d4fa6da34fab263de0bb769d9421fb86f29987db066c1fd2f7145f9e47858bdbabee378f5a445eebb12790038bee6822e2a533daf85d8af5ee88c57261a74ff61ab0b7a510317eb26f46410c0672ade8eb82905c4cccbde32a552ee4a34f6abf0be9599f8e0d449a4df2579c64086c5d58c90bdd0419103340574bc18895a954cc2268968010f79790be136805848ffda48da23aebb054701e06e344f273e7398768cfadb4637b0f86c4a8e0a50eae77e35449bb840615332a8dea97b605249a6438f813c4715493c35bfbdcd4971747b0a582f0fadc79fc2b126033e4650922a1f5b3a9036257e23f145da17be25d2a8c34c47c3a308fb1c3e7d99cb20ec153d9785b', '\x0144b34e93c77641086155f450284d97a7991a947f6696906df72e92be013534100bcecf9b85d205463eb9929e01f5a267aceda6061c77fcca9f8f8213da4b589431bd49a16feda755afbba8e46c27a8e37513da861c6ec2e7482fc1bb57d07bfe2c1317012973718ba0bf77f983a700ef004bf39ebd0deaa8c314e79c92594f348ad584372cd7ce9d3f1bb04f6f2954379e73b480bf56916d64a9a4b3138838450ed7fd8afedba9918aec7214c6e53c6902c920c35a391bf20cbd7099f7dffe649bad7a8d2ed719a1f7624ece4f374f36e6ab6a1133d0ad71b6aef5f8bad134bc9de3f3b40e0bd7c5337c16c341ccecf0f5944d0df0e04a92993871fc68a98d2feb6286a6f11f3709e5b27d13d000bb321a52dcb4382f238511f41fa959266633fdd5c2705576879a9804d4a140d17711390d11c3b8dbf2b5ec85b479bc501d9ece42984a13f8ce8ba3001fac8548d04a86b5415f116822c159d9761ed07196107ec6a900498e270eef5bf7edc444d3ba86d05e3a80373505193fc739a617302a18147fc05f68a9ebd748a1321060799023b4cbe6689d40ac5427f918fd00985052466971fceaae9c4b12232b1b369894f09fcd86b94d30c7b8ef30372f8c59e0ba4d057355a7a5baa01639be52e4879e62ca44278681df', 1798378584615);
INSERT INTO public.revisions VALUES ('1cba0e3b-456a-40e8-a890-3d7f3ff40961', '6db8e4c9-f105-48f8-b043-ade220fad741', '\x0144b34e93c7764108f3f16c27b746f3538e2a3a0e86a3b4ec5a0e9b14836e18e7ff38144d2c8eaa73c3f63e763281fcb79d7e1c8dcc9603ea466f1bb59ff914aa2c4267a0b3c1b557970815a28791c3a400ee2d92abab21b20fac461db00158676a67f73552ef024568f9391cb9bfcf30b9c9c41b0c5af659e24f4a806a522da7405b362cfd9eb1ed4154ac2e657c76cef595597bdbbbafb70c5d91a2334088e1bbcf296ebb236affe30dba542732c39942bbef83ce7f18a9ab915168632c30a8e3a06adae88a60a2e345c8115517016fca6c8abf948349389be593064e284c1aeedf001b3234dee5d3c7083f10943a4d67173e3fdb0a87080af07b1cfbac10e55cd366543296d86770ea1b4cdb781bfc', '\x0144b34e93c7764108ca9e4098513c3179eb5073c046152eacd81f3815acc0ea164e15ad7ae4c2c7a5d7b005206da259e9edfae453938a5aa035dbe78b27d97c5a1982f638bf5eb8bdaa7805ae12fd678e97bf0771fd72075aeb8f87fb296843cf01b322f5869b932a17249eda18d87854e884d68b388818f5308f1303d37beddb29db9461dfe53aca2ad123495a24309e4dd26edc4a5122f9e4dba0f338d1b5f21fc3a42f0b7a1f45de7c81faab0c19eb6bbedde9b6526f37b7943236d03d730e3ca01c255015af0dad8c7d2e13cbc41501f1fa55315d6ca0332b69faff57657bb139c0bd401132a780c4299ef2052fc075da6610ba5a607bcb9fa3e7d0b67f41f19c0d663216966339bedaef8d1dd08ffb024a410efaec85ea43aae6285cbaaab7091b5e217d092a1a7be7ecd915a4d70cb3c53592f8ec697ded8387f9543ac44d6fc1a9f4e4a15925610369997a84defc83718e1257f2dab07da394bcfa748fc23b7110768c8820748423b9130078f3539f7f176898caa5764105d7f8be058d1005fd4e8fd9755a42fea47f23c9c315e37ba622e94c7176fa648005d192183fd95bf0ef492ab4af56e928e9e8fb7b88d5c48140d2347b9c6ac0984e464a26cf6b2670ef7eb23561e6f123d6be92e307b2f768449d00e8dca98f23f52bf5db', 1798378584749);
INSERT INTO public.sealing_key VALUES (1, '44b34e93c7764108');
INSERT INTO public.stacks VALUES ('6db8e4c9-f105-48f8-b043-ade220fad741', 'default', 'cn-hangzhou', 'web', 'web', 'CREATE_COMPLETE', 'The create operation completed.', '32160021-c75f-4fc7-aac1-7876903b20cb', '{"timeout_seconds":null,"parallelism":null,"resource_group_id":null,"notification_urls":null,"abandon_when_created":false}', 0, 0, 1, 'IN_SYNC', 1798378584727, 1798378584614, 1798378584658, '\x0144b34e93c77641087320f46ad986a6e92b39f57b987672c270143d46ac2a5ef251c9e68c97904999856a5326cb75a88bea25983ba0782bb6a28ecd3a9025d7cdfd1a859921ef416ab6c3c3ab0fa4e36db6f4de8110adaee367d2996d21a91f8d8260072616ded0ae2d33b457cfb1ac215602885a73368cc6b1bfe55ae8598b9f99f7ba53712887cfb9b2913cf33a018b375df2c65810ee21b248a64c5e65');
INSERT INTO public.states VALUES ('6db8e4c9-f105-48f8-b043-ade220fad741', 1, '94998c7d-969e-dfee-1f5c-c2267a830cb7', 2, 1, 'engine', 'a9022edb-b76c-4747-b4e9-ebafdcdf4ad7', 1798378584657, '\x0144b34e93c7764108def36af1fe49959e116ee368a8faaf71a5ce3f1265bcd158f691a6ab7e90f75fb1ec7dac201079025c81bb573466daf337ac42d4d1', '\x0144b34e93c7764108822271fe8f7a5213f9358004d9ebf112f6a57c6c1b1941b07e62f87c599b08cc9aa6a9959711640623c4e188bf9569a6ae4b87b3f78f2dcb9d1c834fae53097d6f5cd05180f501721ee12f39e52991ad66dc8307127d0584a62c8a83edd1edf56c9c12a4143719c0e3b5d57908bfb1691808fc5ce57cdc788ed0793a9ed8b622379b4ce5410f412766587f1bbbcd1fb10026b1f533096fedea09d62b74cf1d9e76a4f6c8be5105850aaee479b14d2b6e42732f89739e70e6217a2ba0f87852416ad99c3230e78499fa94548d7fa8b915338c6097e16bc5ab47aef4ddfeee952219cf81944450d963fd8e0e5e0bd1fd40a911f1c4e30a1b31b31e97041a23142ce0c2037037709ee9b4ee01b9a6bef9e4776aa68060ea7c97c22a796e07dca3bd868eab90e205effed4cdb59c1b8e2d94ac2ca754627352a532152e43c74a1cc214922555c2421890f7671349ae7c73fb76a8145b668c224427b0d074192bbe1d9f84f67b716465cd929c687a0460c29a8a2b725f7b52b90c00133bab578769043008dcf2537635dea93a620bd165ae82323954a534ab6c4845dcd944c515569c375bc5397b4898ea2ac78fb7399d3c1b3ae795d297f07035e042c1e03b');
INSERT INTO public.stored_parameters VALUES ('default', 'cn-hangzhou', 'db', 1, 'Secret', '\x0144b34e93c77641080622b43ae52ee2bc0194d81eb5cd01e17680fb2c9ef5de24ecbb933ec31587fae875f8e737924d5018cc2554809d8f98d5', 1798378584813);
INSERT INTO public.tags VALUES ('stack', '6db8e4c9-f105-48f8-b043-ade220fad741', 'default', 'team', '数据库');
ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT access_keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.audit_log
    ADD CONSTRAINT audit_log_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.change_sets
    ADD CONSTRAINT change_sets_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.change_sets
    ADD CONSTRAINT change_sets_stack_id_name_key UNIQUE (stack_id, name);
ALTER TABLE ONLY public.client_tokens
    ADD CONSTRAINT client_tokens_pkey PRIMARY KEY (account, action, token);
ALTER TABLE ONLY public.drift_detections
    ADD CONSTRAINT drift_detections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (stack_id, sequence);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_pkey PRIMARY KEY (stack_id, address);
ALTER TABLE ONLY public.logs
    ADD CONSTRAINT logs_pkey PRIMARY KEY (operation_id, sequence);
ALTER TABLE ONLY public.nonces
    ADD CONSTRAINT nonces_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.operations
    ADD CONSTRAINT operations_live_stack_key UNIQUE (live_stack);
ALTER TABLE ONLY public.operations
    ADD CONSTRAINT operations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.operations
    ADD CONSTRAINT operations_stack_id_sequence_key UNIQUE (stack_id, sequence);
ALTER TABLE ONLY public.resources
    ADD CONSTRAINT resources_pkey PRIMARY KEY (stack_id, address);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.schemas
    ADD CONSTRAINT schemas_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.sealing_key
    ADD CONSTRAINT sealing_key_pkey PRIMARY KEY (singleton);
ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.stacks
    ADD CONSTRAINT stacks_account_live_name_region_key UNIQUE (account, live_name, region);
ALTER TABLE ONLY public.stacks
    ADD CONSTRAINT stacks_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_pkey PRIMARY KEY (stack_id, version);
ALTER TABLE ONLY public.stored_parameters
    ADD CONSTRAINT stored_parameters_pkey PRIMARY KEY (account, region, name, version);
ALTER TABLE ONLY public.tags
    ADD CONSTRAINT tags_pkey PRIMARY KEY (subject, subject_id, name);
ALTER TABLE ONLY public.template_versions
    ADD CONSTRAINT template_versions_pkey PRIMARY KEY (template_id, version);
ALTER TABLE ONLY public.templates
    ADD CONSTRAINT templates_pkey PRIMARY KEY (id);
CREATE INDEX audit_log_by_subject ON public.audit_log USING btree (subject, id);
CREATE INDEX client_tokens_by_age ON public.client_tokens USING btree (expires_at);
CREATE INDEX live_operations ON public.operations USING btree (phase, account) WHERE (live_stack IS NOT NULL);
CREATE INDEX live_stacks_by_age ON public.stacks USING btree (account, region, created_at, id) WHERE (live_name IS NOT NULL);
CREATE INDEX nonces_by_age ON public.nonces USING btree (expires_at);
CREATE INDEX notifications_in_order ON public.notifications USING btree (stack_id, sequence);
CREATE INDEX sessions_by_age ON public.sessions USING btree (expires_at);
CREATE INDEX stacks_by_age ON public.stacks USING btree (account, region, created_at, id);
CREATE INDEX tags_by_name ON public.tags USING btree (account, subject, name, value);
CREATE INDEX templates_by_age ON public.templates USING btree (account, created_at, id);
ALTER TABLE ONLY public.change_sets
    ADD CONSTRAINT change_sets_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.drift_detections
    ADD CONSTRAINT drift_detections_id_fkey FOREIGN KEY (id) REFERENCES public.operations(id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.journal
    ADD CONSTRAINT journal_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.logs
    ADD CONSTRAINT logs_operation_id_fkey FOREIGN KEY (operation_id) REFERENCES public.operations(id);
ALTER TABLE ONLY public.notifications
    ADD CONSTRAINT notifications_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.operations
    ADD CONSTRAINT operations_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.resources
    ADD CONSTRAINT resources_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.revisions
    ADD CONSTRAINT revisions_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.states
    ADD CONSTRAINT states_stack_id_fkey FOREIGN KEY (stack_id) REFERENCES public.stacks(id);
ALTER TABLE ONLY public.template_versions
    ADD CONSTRAINT template_versions_template_id_fkey FOREIGN KEY (template_id) REFERENCES public.templates(id) ON DELETE CASCADE;
