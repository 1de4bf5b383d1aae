title: {en: The mail bounced, ja: メールが届きませんでした}
added: "1.9"
next_action: {en: Check the recipient's address., ja: 宛先のアドレスを確認してください。}
