create table aggkit_names (name text primary key, format integer not null, claim text not null, first_block bigint not null, first_after_snapshot bigint not null);
create table aggkit_blocks (name text not null, block bigint not null, checksum bigint not null, data blob not null, primary key (name, block));
insert into aggkit_names values ('idempotent:orders', 1, 'e24ad637-6409-447d-af1d-91a43c95e221', 5, 6);
insert into aggkit_blocks values ('idempotent:orders', 5, 3597747853, x'1200026180f0cbf283651200026280f0cbf283651200026380f0cbf283651200026480f0cbf283651200026580f0cbf2836518000873c3bc6480f0cbf28365');
insert into aggkit_blocks values ('idempotent:orders', 6, 2543142833, x'06020262');
insert into aggkit_blocks values ('idempotent:orders', 7, 2046761533, x'1800086974277380e0fec48465');
