# Applies payment instructions in transactions; failures are raised, retried and rolled back.

module Bank
  class Error < StandardError; end
  class UnknownAccount < Error; end
  class AccountLocked < Error; end
  class GatewayTimeout < Error; end

  class InsufficientFunds < Error
    attr_reader :shortfall

    def initialize(account, shortfall)
      super("account #{account.number} is #{shortfall} short")
      @shortfall = shortfall
    end
  end

  class Account
    attr_reader :number
    attr_accessor :balance, :locked

    def initialize(number, balance)
      @number = number
      @balance = balance
      @locked = false
    end

    def adjust(amount)
      raise AccountLocked, "account #{number} is locked" if locked
      raise InsufficientFunds.new(self, -amount - balance) if balance + amount < 0

      self.balance += amount
    end
  end

  class Gateway
    def initialize
      @calls = 0
    end

    def confirm
      @calls += 1
      raise GatewayTimeout if @calls % 11 == 0 || @calls % 13 < 2 && @calls % 5 < 2
    end
  end

  class Ledger
    attr_reader :stats

    def initialize(size)
      @accounts = {}
      size.times { |i| @accounts[1000 + i] = Account.new(1000 + i, 5000) }
      @gateway = Gateway.new
      @stats = Hash.new(0)
    end

    def account(number)
      @accounts.fetch(number)
    rescue KeyError
      raise UnknownAccount, "no account #{number}"
    end

    def transfer(from, to, amount)
      raise ArgumentError, "amount must be positive" unless amount > 0

      transaction(account(from), account(to)) do |source, target|
        source.adjust(-amount)
        target.adjust(amount)
        with_retries(2) { @gateway.confirm }
      end
    end

    def first_above(limit)
      @accounts.each_value { |account| return account.number if account.balance > limit }
      0
    end

    def total
      @accounts.values.map(&:balance).reduce(0, :+)
    end

    private

    def transaction(*accounts)
      before = accounts.map(&:balance)
      begin
        yield(*accounts)
      rescue Error => e
        accounts.each_with_index { |account, i| account.balance = before[i] }
        stats[:rollbacks] += 1
        raise e
      ensure
        stats[:transactions] += 1
      end
    end

    def with_retries(limit)
      attempts = 0
      begin
        attempts += 1
        yield
      rescue GatewayTimeout => e
        stats[:timeouts] += 1
        retry if attempts < limit
        raise e
      end
    end
  end
end

class Teller
  def initialize(ledger)
    @ledger = ledger
    @stats = ledger.stats
  end

  def process(from, to, amount_text)
    @ledger.transfer(from, to, Integer(amount_text))
  rescue Bank::InsufficientFunds => e
    @stats[:shortfall] += e.shortfall
  rescue Bank::UnknownAccount, Bank::AccountLocked => e
    @stats[:complaint_bytes] += e.message.size
  rescue Bank::Error
    @stats[:abandoned] += 1
  rescue ArgumentError
    @stats[:malformed] += 1
  else
    @stats[:settled] += 1
  end
end

def roll(sides)
  $state = $state * 48_271 % 2_147_483_647
  $state % sides
end

ROUNDS = 980_000

$state = 1929
ledger = Bank::Ledger.new(200)
teller = Teller.new(ledger)
audit = 0
ROUNDS.times do |n|
  amount = roll(40) == 0 ? "12 dollars" : (roll(2500) - 50).to_s
  teller.process(1000 + roll(204), 1000 + roll(204), amount)
  next unless n % 50 == 0

  reviewed = ledger.account(1000 + roll(200))
  reviewed.locked = roll(20) == 0
  audit += ledger.first_above(12_000)
end

ledger.stats.keys.sort.each_slice(4) { |keys| puts keys.map { |key| "#{key}=#{ledger.stats[key]}" }.join(" ") }
puts "total=#{ledger.total} audit=#{audit}"
