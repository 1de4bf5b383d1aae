site_name: Acme API
site_url: https://docs.acme.example/
theme: {name: material}
